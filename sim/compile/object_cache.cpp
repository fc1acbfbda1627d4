#include "sim/compile/object_cache.hpp"

#include <span>

#include "sim/compile/cache_folder.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/toolchain.hpp"

// An entry is one file: a line with a seal, a line for each dependency and place, an empty line, the object.
namespace aicsim::sim {
namespace {

constexpr char kPlaceMark = '?';

std::string seal(const std::string& key, const CachedObject& object) {
    return content_hash(key + object.fingerprint() + content_hash(object.bytes));
}

}  // namespace

std::optional<CachedObject> find_object(const std::string& key) {
    const std::string path = cache_shelf("objects") + key;
    const std::string entry = read_file(path).value_or("");
    const size_t end_of_head = entry.find("\n\n");
    if (end_of_head == std::string::npos) return std::nullopt;
    const Words head = split(std::string_view(entry).substr(0, end_of_head), "\n");
    if (head.empty()) return std::nullopt;
    CachedObject object{entry.substr(end_of_head + 2)};
    for (const std::string& line : std::span(head).subspan(1)) {
        if (line.starts_with(kPlaceMark)) {
            object.places_looked_at.push_back(line.substr(1));
        } else {
            object.dependencies.push_back(line);
        }
    }
    if (head[0] != seal(key, object)) return std::nullopt;
    mark_used(path);
    return object;
}

void store_object(const std::string& key, const CachedObject& object) {
    std::string entry = seal(key, object) + '\n';
    for (const std::string& path : object.dependencies) entry += path + '\n';
    for (const std::string& path : object.places_looked_at) entry += kPlaceMark + path + '\n';
    write_file(cache_shelf("objects") + key, entry + '\n' + object.bytes);
    trim_cache();
}

std::string CachedObject::fingerprint() const {
    std::string all;
    for (const std::string& path : places_looked_at) all += is_regular_file(path) ? '1' : '0';
    for (const std::string& path : dependencies) {
        all += path +
               (is_system_file(path) ? stamp_of(path) : content_hash(read_file(path).value_or("missing")));
    }
    return content_hash(all);
}

bool is_system_file(const std::string& path) {
    return path.starts_with("/usr/include/") || path.starts_with("/usr/lib") ||
           path.starts_with("/usr/bin/") || path.find("/include/c++/") != std::string::npos ||
           path.find("/lib/clang/") != std::string::npos || path.find("/lib/gcc/") != std::string::npos ||
           path.find("/sysroot/") != std::string::npos;
}

}  // namespace aicsim::sim
