#include "sim/compile/file_log.hpp"

#include <fmt/format.h>
#include <filesystem>
#include <utility>

#include "sim/compile/ascend_c_library.hpp"
#include "sim/compile/cache_folder.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/own_headers.hpp"
#include "sim/compile/repository.hpp"
#include "sim/compile/toolchain.hpp"

// A record is a question's letter, its answer, a space, the path and a zero byte.
namespace aicsim::sim {
namespace {

using Question = FileLog::Question;

// Larger files are refused unread.
constexpr size_t kLargestLoggedFile = 64 << 20;

FileLog* open_log = nullptr;

std::string answer_to(Question question, const std::string& path) {
    if (question == Question::Stamp) return stamp_of(path);
    if (question == Question::Repository) return answer_from_repository(path);
    if (question == Question::Listing)
        return content_hash(fmt::to_string(fmt::join(files_under(path), "\n")));
    if (question == Question::Library) return fingerprint_of_library(path);
    if (question == Question::Contents) {
        if (const auto bytes = read_file(path, kLargestLoggedFile)) return content_hash(*bytes);
    }
    std::error_code error;
    const std::filesystem::file_type kind = std::filesystem::status(path, error).type();
    return std::to_string(static_cast<int>(kind)) + '/' + std::to_string(error.value());
}

}  // namespace

FileLog::FileLog() {
    open_log = this;
}

FileLog::~FileLog() {
    open_log = nullptr;
}

void FileLog::note(Question question, const std::string& path) {
    // Closed meanwhile, since answering reads files too.
    FileLog* log = std::exchange(open_log, nullptr);
    if (log == nullptr) return;
    if (!path.starts_with(cache_folder() + '/') && !path.starts_with(own_headers() + '/')) {
        const auto [entry, is_new] = log->answers_.try_emplace({question, path});
        if (is_new) entry->second = answer_to(question, path);
    }
    open_log = log;
}

void FileLog::spoil() {
    if (open_log != nullptr) open_log->is_spoiled_ = true;
}

std::optional<std::string> FileLog::text() const {
    if (is_spoiled_ || open_log != this) return std::nullopt;
    std::string text;
    for (const auto& [asked, answer] : answers_)
        text += static_cast<char>(asked.first) + answer + ' ' + asked.second + '\0';
    return text;
}

bool FileLogChecker::still_holds(std::string_view log) {
    for (size_t end = 0; (end = log.find('\0')) != std::string_view::npos; log.remove_prefix(end + 1)) {
        const std::string_view record = log.substr(0, end);
        if (confirmed_.contains(record)) continue;
        const size_t space = record.find(' ');
        if (space == 0 || space == std::string_view::npos) return false;
        const std::string path(record.substr(space + 1));
        if (answer_to(static_cast<Question>(record.front()), path) != record.substr(1, space - 1))
            return false;
        confirmed_.emplace(record);
    }
    return log.empty();
}

}  // namespace aicsim::sim
