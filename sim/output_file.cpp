#include "sim/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;

[[noreturn]] void fail(const std::string& path, int error) {
    throw std::runtime_error(fmt::format("cannot write {}: {}", path, std::strerror(error)));
}

// Empty if the path cannot be renamed over. /dev/stdout may lead to a regular file, but means the stream.
std::string replaceable_file(const std::string& path) {
    std::error_code error;
    if (fs::is_other(path, error) || path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
        path.starts_with("/proc/")) {
        return "";
    }
    const fs::path target = fs::weakly_canonical(fs::absolute(path), error);
    const bool is_free = !error && !fs::is_symlink(target, error);
    return is_free && access(target.parent_path().c_str(), W_OK) == 0 ? target : "";
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)), target_(replaceable_file(path_)) {
    check_writable(path_);
    file_.reset(target_.empty() ? std::fopen(path_.c_str(), "wbe") : fdopen(open_draft(), "wb"));
    if (!file_) fail(path_, errno);
}

OutputFile::~OutputFile() {
    if (!draft_.empty()) unlink(draft_.c_str());
}

// Where the file system allows, the draft has no name yet, so that not even SIGKILL leaves it behind.
int OutputFile::open_draft() {
    const fs::path folder = fs::path(target_).parent_path();
    draft_ = folder / fmt::format(".aicsim-{}-{:x}.part", getpid(), std::random_device()());
    const bool can_be_named_later = access("/proc/self/fd", X_OK) == 0;
    int draft =
        can_be_named_later ? open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode) : -1;
    if (draft < 0) draft = open(draft_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewFileMode);
    if (draft < 0) fail(path_, errno);
    if (struct stat old{}; stat(target_.c_str(), &old) == 0) {
        [[maybe_unused]] const int only_root_may = fchown(draft, old.st_uid, old.st_gid);
        fchmod(draft, old.st_mode & ALLPERMS);
    }
    return draft;
}

void OutputFile::write(std::string_view bytes) {
    // A trace is written from inside the timing model, which an exception must not cross.
    if (error_ == 0 && !bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) != 1)
        error_ = errno;
}

void OutputFile::close() {
    if (std::fflush(file_.get()) != 0 && error_ == 0) error_ = errno;
    if (error_ == 0 && !draft_.empty() && access(draft_.c_str(), F_OK) != 0) {
        const std::string nameless = fmt::format("/proc/self/fd/{}", fileno(file_.get()));
        if (linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0)
            error_ = errno;
    }
    if (std::fclose(file_.release()) != 0 && error_ == 0) error_ = errno;
    if (error_ != 0) fail(path_, error_);
    if (!draft_.empty()) put_in_place();
}

// A file that is mounted into a container, or is another's in a sticky folder, can only be overwritten.
void OutputFile::put_in_place() {
    if (std::rename(draft_.c_str(), target_.c_str()) == 0) return;
    if (errno != EBUSY && errno != EPERM) fail(path_, errno);
    std::error_code error;
    fs::copy_file(draft_, target_, fs::copy_options::overwrite_existing, error);
    if (error) fail(path_, error.value());
}

void OutputFile::save(const std::string& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.close();
}

void OutputFile::check_writable(const std::string& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (!fs::status_known(status)) fail(path, error.value());
    if (fs::is_directory(status)) fail(path, EISDIR);
    const fs::path needed = fs::exists(status) ? fs::path(path) : fs::absolute(path).parent_path() / ".";
    if (access(needed.c_str(), W_OK) != 0) fail(path, errno);
}

}  // namespace aicsim::sim
