#include "sim/compile/own_headers.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <set>

#include "sim/compile/cache_folder.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/request.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;

std::string find_library() {
    Dl_info info{};
    dladdr(reinterpret_cast<const void*>(&find_library), &info);
    std::error_code ignored;
    return fs::canonical(info.dli_fname, ignored);
}

// Found at load time, since the loader's path may be relative and the program may change its folder.
const std::string kLibrary = find_library();

// In a build tree this is a link into the checkout.
std::string find_headers() {
    const fs::path folder = fs::path(kLibrary).parent_path() / "aicsim/include";
    if (is_regular_file(folder / "aicsim/abi.hpp")) return fs::canonical(folder);
    throw CompileError(
        {"aicsim's kernel headers are missing from " + folder.string() + "; install it again"});
}

std::string hash_headers() {
    std::set<std::string> paths;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(own_headers()))
        paths.insert(entry.path());
    std::string all;
    for (const std::string& path : paths) {
        all += path.substr(own_headers().size()) + '\0' + read_file(path).value_or("") + '\0';
    }
    return content_hash(all);
}

}  // namespace

const std::string& own_library() {
    return kLibrary;
}

const std::string& own_headers() {
    static const std::string folder = find_headers();
    return folder;
}

const std::string& own_headers_hash() {
    static const std::string hash = hash_headers();
    return hash;
}

}  // namespace aicsim::sim
