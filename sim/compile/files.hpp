// Whole files, read and written so that no other process sees half of one.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace aicsim::sim {

// Empty, with errno set, unless the path names a regular file that can be read and has at most `limit` bytes.
std::optional<std::string> read_file(const std::string& path, size_t limit = SIZE_MAX);

// Leaves a file alone that already has these bytes. Throws CompileError.
void write_file(const std::string& path, std::string_view bytes);

bool is_regular_file(const std::string& path);

// At any depth, sorted.
std::vector<std::string> files_under(const std::string& folder);

// While it lives, `read_file` gives this text for the path, here and in the processes that fork from this
// one.
class FileSubstitute {
public:
    FileSubstitute(std::string path, std::string text);
    ~FileSubstitute();
    FileSubstitute(const FileSubstitute&) = delete;
    FileSubstitute& operator=(const FileSubstitute&) = delete;

private:
    std::string path_;
};

// A unique name beside `path`, for a file that is removed unless it is kept.
class ScratchFile {
public:
    explicit ScratchFile(const std::string& path);
    ~ScratchFile();
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;

    [[nodiscard]] const std::string& path() const { return path_; }
    // Throws CompileError.
    void keep_as(const std::string& path) const;

private:
    std::string path_;
};

}  // namespace aicsim::sim
