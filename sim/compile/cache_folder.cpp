#include "sim/compile/cache_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <memory>

#include "sim/compile/files.hpp"
#include "sim/compile/process.hpp"
#include "sim/compile/request.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kDefaultLimitMib = 2048;
constexpr size_t kHashDigits = 32;
constexpr size_t kPieceBytes = 128 << 10;
// A file used within this time may be needed by a run that is under way.
constexpr time_t kBusySeconds = 300;
constexpr time_t kSecondsBetweenTrims = 60;

fs::path chosen_folder() {
    if (const std::string own = environment("AICSIM_CACHE"); !own.empty()) return own;
    if (const std::string xdg = environment("XDG_CACHE_HOME"); !xdg.empty()) return xdg + "/aicsim";
    if (const std::string home = environment("HOME"); !home.empty()) return home + "/.cache/aicsim";
    throw CompileError({"there is no folder for the cache: set AICSIM_CACHE or HOME"});
}

std::string made(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    const fs::path absolute = error ? folder : fs::canonical(folder, error);
    if (!error) return absolute;
    throw host_trouble(fmt::format("cannot make the cache folder {}: {}; set AICSIM_CACHE to another",
                                   folder.string(), error.message()));
}

struct CachedFile {
    time_t used;
    std::string path;
    uint64_t bytes;
};

// Only files named by a hash count, so that nothing else is lost if AICSIM_CACHE names a folder in other use.
bool is_ours(const std::string& name) {
    return std::min(name.find_first_not_of("0123456789abcdef"), name.size()) == kHashDigits;
}

uint64_t bytes_under(const fs::path& folder) {
    uint64_t bytes = 0;
    std::error_code error, ignored;
    for (fs::recursive_directory_iterator at(folder, error), end; !error && at != end; at.increment(error))
        bytes += at->is_regular_file(ignored) ? at->file_size(ignored) : 0;
    return bytes;
}

bool evict(const CachedFile& file) {
    std::error_code error;
    return fs::remove_all(file.path, error) > 0 && !error;
}

// A copy of the Ascend C headers counts as one.
std::vector<CachedFile> cached_files() {
    std::vector<CachedFile> files;
    std::error_code error;
    for (fs::recursive_directory_iterator
             at(cache_folder(), fs::directory_options::skip_permission_denied, error),
         end;
         at != end; at.increment(error)) {
        if (at.depth() == 0) continue;
        at.disable_recursion_pending();
        struct stat status {};
        if (!is_ours(at->path().filename()) || lstat(at->path().c_str(), &status) != 0) continue;
        if (S_ISREG(status.st_mode))
            files.push_back({status.st_ctime, at->path(), static_cast<uint64_t>(status.st_size)});
        if (S_ISDIR(status.st_mode) && at->path().parent_path().filename() == "ascend-c")
            files.push_back({status.st_ctime, at->path(), bytes_under(at->path())});
    }
    return files;
}

uint64_t total_bytes(const std::vector<CachedFile>& files) {
    uint64_t bytes = 0;
    for (const CachedFile& file : files) bytes += file.bytes;
    return bytes;
}

bool is_time_to_trim() {
    const std::string stamp = cache_folder() + "/last-trimmed";
    struct stat status {};
    if (stat(stamp.c_str(), &status) == 0 && std::time(nullptr) - status.st_mtime < kSecondsBetweenTrims)
        return false;
    write_file(stamp, std::to_string(std::time(nullptr)));
    return true;
}

}  // namespace

const std::string& cache_folder() {
    static const std::string folder = made(chosen_folder());
    return folder;
}

std::string cache_shelf(std::string_view name) {
    return made(fs::path(cache_folder()) / name) + '/';
}

// The time of last use is the status change time. Compilers mind the modification time.
bool mark_used(const std::string& path) {
    const timespec times[] = {{0, UTIME_NOW}, {0, UTIME_OMIT}};
    return utimensat(AT_FDCWD, path.c_str(), times, 0) == 0 || is_regular_file(path);
}

CacheUsage cache_usage() {
    const std::vector<CachedFile> files = cached_files();
    return {files.size(), total_bytes(files)};
}

uint64_t cache_limit() {
    const std::string text = environment("AICSIM_CACHE_LIMIT");
    if (text.empty()) return kDefaultLimitMib << 20;
    uint32_t mib = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), mib);
    if (error != std::errc() || *stop != '\0') {
        throw CompileError({fmt::format("AICSIM_CACHE_LIMIT must be a whole number of MiB, not '{}'", text)});
    }
    return uint64_t{mib} << 20;
}

void trim_cache() {
    const uint64_t limit = cache_limit();
    if (!is_time_to_trim()) return;
    std::vector<CachedFile> files = cached_files();
    std::ranges::sort(files, {}, &CachedFile::used);
    uint64_t bytes = total_bytes(files);
    for (const CachedFile& file : files) {
        if (std::time(nullptr) - file.used < kBusySeconds) break;
        const bool abandoned = file.path.ends_with(".part");
        if ((bytes > limit || abandoned) && evict(file)) bytes -= file.bytes;
    }
}

void clear_cache() {
    for (const CachedFile& file : cached_files()) evict(file);
}

std::string content_hash(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

// Piece by piece, since a precompiled header or a tensor may be large.
std::string hash_of_file(const std::string& path) {
    if (!is_regular_file(path)) return {};
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
    if (!file) return {};
    std::string hashes;
    std::vector<char> piece(kPieceBytes);
    while (const size_t bytes = std::fread(piece.data(), 1, piece.size(), file.get()))
        hashes += content_hash({piece.data(), bytes});
    return std::ferror(file.get()) == 0 ? content_hash(hashes) : "";
}

}  // namespace aicsim::sim
