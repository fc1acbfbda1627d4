// Cycles before and after a change.
#pragma once

#include "traces/text.hpp"

namespace aicsim::traces {

struct Comparison {
    std::string text;
    // 1 if a kernel is slower than the limit allows. Otherwise 2 if nothing can be compared or, under a
    // limit, if a kernel's time cannot.
    int status = 0;
};

Comparison compare(const sim::Report& before, const sim::Report& after,
                   std::optional<double> max_slowdown_percent, TextStyle style);

}  // namespace aicsim::traces
