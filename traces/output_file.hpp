// A file that is being written, with errors that name it.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace aicsim::traces {

// Failures are std::runtime_error with the path and the cause. That of a write is thrown by `close`.
class OutputFile {
public:
    explicit OutputFile(std::string path);

    void write(std::string_view bytes);
    void close();

    // Leaves the file as it is: it may be the baseline as well.
    static void check_writable(const std::string& path);

private:
    std::string path_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    int error_ = 0;
};

}  // namespace aicsim::traces
