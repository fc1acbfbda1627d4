#include "sim/compile/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>
#include <filesystem>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <map>
#include <memory>

#include "sim/compile/file_log.hpp"
#include "sim/compile/request.hpp"

namespace aicsim::sim {
namespace {

using File = std::unique_ptr<FILE, int (*)(FILE*)>;

[[noreturn]] void fail_to_write(const std::string& path) {
    throw host_trouble(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}

std::map<std::string, std::string>& substitutes() {
    static std::map<std::string, std::string> texts;
    return texts;
}

}  // namespace

FileSubstitute::FileSubstitute(std::string path, std::string text) : path_(std::move(path)) {
    substitutes()[path_] = std::move(text);
}

FileSubstitute::~FileSubstitute() {
    substitutes().erase(path_);
}

std::optional<std::string> read_file(const std::string& path, size_t limit) {
    for (const auto& [substituted, text] : substitutes()) {
        if (std::error_code ignored; std::filesystem::equivalent(path, substituted, ignored)) return text;
    }
    FileLog::note(FileLog::Question::Contents, path);
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) return std::nullopt;
    const auto size = static_cast<size_t>(status.st_size);
    if (!S_ISREG(status.st_mode) || size > limit) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : size > limit ? EFBIG : EINVAL;
        return std::nullopt;
    }
    const File file(std::fopen(path.c_str(), "rbe"), std::fclose);
    if (!file) return std::nullopt;
    std::string bytes(size, '\0');
    bytes.resize(std::fread(bytes.data(), 1, size, file.get()));
    if (std::ferror(file.get()) != 0) return std::nullopt;
    return bytes;
}

void write_file(const std::string& path, std::string_view bytes) {
    if (read_file(path, bytes.size()) == bytes) return;
    const ScratchFile scratch(path);
    File file(std::fopen(scratch.path().c_str(), "wbe"), std::fclose);
    if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
        std::fclose(file.release()) != 0) {
        fail_to_write(path);
    }
    scratch.keep_as(path);
}

std::vector<std::string> files_under(const std::string& folder) {
    FileLog::note(FileLog::Question::Listing, folder);
    std::vector<std::string> files;
    std::error_code error, ignored;
    for (std::filesystem::recursive_directory_iterator at(folder, error), end; !error && at != end;
         at.increment(error)) {
        if (at->is_regular_file(ignored)) files.push_back(at->path());
    }
    std::ranges::sort(files);
    return files;
}

bool is_regular_file(const std::string& path) {
    FileLog::note(FileLog::Question::Kind, path);
    struct stat status {};
    return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

// Process ids alone would collide between containers that share a cache.
ScratchFile::ScratchFile(const std::string& path) {
    uint64_t random = 0;
    if (getrandom(&random, sizeof random, 0) < 0) random = reinterpret_cast<uintptr_t>(this);
    path_ = fmt::format("{}.{}-{:x}.part", path, getpid(), random);
}

ScratchFile::~ScratchFile() {
    unlink(path_.c_str());
}

void ScratchFile::keep_as(const std::string& path) const {
    if (std::rename(path_.c_str(), path.c_str()) != 0) fail_to_write(path);
}

}  // namespace aicsim::sim
