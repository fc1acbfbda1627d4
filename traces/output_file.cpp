#include "traces/output_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

namespace aicsim::traces {
namespace {

[[noreturn]] void fail(const std::string& path, int error) {
    throw std::runtime_error(fmt::format("cannot write {}: {}", path, std::strerror(error)));
}

}  // namespace

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "wbe"), &std::fclose) {
    if (!file_) fail(path_, errno);
}

void OutputFile::write(std::string_view bytes) {
    // A trace is written from inside the timing model, which an exception must not cross.
    if (error_ == 0 && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size())
        error_ = errno;
}

void OutputFile::close() {
    if (std::fclose(file_.release()) != 0 && error_ == 0) error_ = errno;
    if (error_ != 0) fail(path_, error_);
}

void OutputFile::check_writable(const std::string& path) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) fail(path, EISDIR);
    const fs::path needed =
        fs::exists(path, ignored) ? fs::path(path) : fs::absolute(path).parent_path() / ".";
    if (access(needed.c_str(), W_OK) != 0) fail(path, errno);
}

}  // namespace aicsim::traces
