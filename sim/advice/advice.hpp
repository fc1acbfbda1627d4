// redundant-sync: flags and barriers that can go or be narrowed.
#pragma once

#include <span>

#include "sim/launch/launch.hpp"

namespace aicsim::sim {

struct AdvisedLaunch {
    Inputs inputs;
    int blocks = 1;
    bool needs_values = true;
};

// Each piece of advice is tried on all the launches, on top of those before it, and must bring no new finding
// and slow none of them. The cycles that it names are those of the first. A kernel that is not clean gets
// none.
void add_advice(KernelResult& result, const Kernel& kernel, std::span<const AdvisedLaunch> launches);

}  // namespace aicsim::sim
