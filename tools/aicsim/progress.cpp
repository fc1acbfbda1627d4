#include "tools/aicsim/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "sim/utf8.hpp"

namespace aicsim::tools {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";
constexpr size_t kMostLoggedLines = 50;

bool can_rewrite_a_line() {
    const char* terminal = std::getenv("TERM");
    return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace

Progress::Progress(std::string_view activity, const std::vector<sim::Assignment>& tasks)
    : activity_(activity), tasks_(tasks), rewrites_(can_rewrite_a_line()) {
    show();
}

void Progress::hide() const {
    if (rewrites_) std::fputs(kClearLine, stderr);
}

void Progress::add_file(const std::vector<sim::KernelResult>& kernels) {
    ++done_;
    for (const sim::KernelResult& kernel : kernels) ++verdicts_.at(isa::index_of(kernel.verdict()));
    show();
}

void Progress::show() const {
    if (done_ == tasks_.size()) return;
    if (rewrites_) {
        fmt::print(stderr, "{}{}/{} files: {} clean, {} faulty, {} incomplete", kClearLine, done_,
                   tasks_.size(), verdicts_[0], verdicts_[1], verdicts_[2]);
    } else if (done_ % ((tasks_.size() - 1) / kMostLoggedLines + 1) == 0) {
        fmt::print(stderr, "[{}/{}] {} {}\n", done_ + 1, tasks_.size(), activity_,
                   sim::printable(tasks_[done_].settings.file));
    }
}

}  // namespace aicsim::tools
