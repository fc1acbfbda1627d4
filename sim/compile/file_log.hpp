// What some work has asked of the file system. While the answers stay the same, so does its result.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

namespace aicsim::sim {

// Records for as long as it lives. aicsim's own headers and cache are left out.
class FileLog {
public:
    enum class Question : char {
        Kind = 'k',        // whether there is a file, a folder or nothing
        Contents = 'c',    // of a file
        Stamp = 's',       // a file's size and time
        Listing = 'd',     // the names of the files under a folder
        Library = 'l',     // what a folder of Ascend C headers holds
        Repository = 'r',  // where it holds some files
    };

    FileLog();
    ~FileLog();
    FileLog(const FileLog&) = delete;
    FileLog& operator=(const FileLog&) = delete;

    // Call it before the work looks for itself.
    static void note(Question question, const std::string& path);
    // The work depends on something that cannot be noted.
    static void spoil();

    // None if it was spoiled.
    [[nodiscard]] std::optional<std::string> text() const;

private:
    std::map<std::pair<Question, std::string>, std::string> answers_;
    bool is_spoiled_ = false;
};

// Asks each question once, however many logs hold it.
class FileLogChecker {
public:
    bool still_holds(std::string_view log);

private:
    std::set<std::string, std::less<>> confirmed_;
};

}  // namespace aicsim::sim
