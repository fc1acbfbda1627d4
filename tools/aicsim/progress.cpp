#include "tools/aicsim/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

namespace aicsim::tools {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";

bool can_rewrite_a_line() {
    const char* terminal = std::getenv("TERM");
    return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace

Progress::Progress(size_t files) : is_shown_(can_rewrite_a_line()), files_(files) {
    show();
}

Progress::~Progress() {
    if (is_shown_) std::fputs(kClearLine, stderr);
}

void Progress::add_file(const std::vector<sim::KernelResult>& kernels) {
    ++done_;
    for (const sim::KernelResult& kernel : kernels) ++verdicts_.at(isa::index_of(kernel.verdict()));
    show();
}

void Progress::show() const {
    if (!is_shown_) return;
    fmt::print(stderr, "{}{}/{} files: {} clean, {} faulty, {} incomplete", kClearLine, done_, files_,
               verdicts_[0], verdicts_[1], verdicts_[2]);
}

}  // namespace aicsim::tools
