// --fix, for `run` and `check`.
#pragma once

#include <fmt/format.h>

#include "sim/fix/apply.hpp"
#include "tools/aicsim/command.hpp"

namespace aicsim::tools {

inline void add_fix_option(Options& options, bool& wanted) {
    options.flag("--fix", "Apply the verified fixes, then report what is left", wanted);
}

// True if a file changed.
inline bool apply_and_announce(const std::vector<sim::KernelResult>& entries) {
    const std::vector<sim::FixedFile> files = sim::apply_fixes(entries);
    for (const auto& [name, fixes] : files)
        fmt::print("fixed {}: {} change{}\n", name, fixes, fixes == 1 ? "" : "s");
    std::fflush(stdout);
    return !files.empty();
}

}  // namespace aicsim::tools
