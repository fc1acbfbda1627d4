// Reports for a person to read.
#pragma once

#include <string>

#include "sim/result.hpp"

namespace aicsim::traces {

struct TextStyle {
    bool colour = false;

    // Colour if the descriptor is a terminal that can show it and NO_COLOR is not set.
    static TextStyle for_descriptor(int descriptor);
};

// For `run`: findings, the obstacle if there is one, time per pipe, event use, coverage and the verdict.
std::string render_run(const sim::KernelResult& kernel, TextStyle style);

// For `check` and `merge`: every finding, then the counts, with incomplete kernels grouped by reason.
std::string render_check(const sim::Report& report, TextStyle style);

}  // namespace aicsim::traces
