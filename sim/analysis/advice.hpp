// redundant-sync: flags and barriers that can go or be narrowed.
#pragma once

#include <span>

#include "sim/launch/launch.hpp"

namespace aicsim::sim {

// Each piece of advice is tried on all the launches, on top of those before it, and must bring no new
// finding. Cycles are those of the first launch. A kernel that is not clean gets none.
void add_advice(KernelResult& result, const Kernel& kernel, std::span<const Inputs> launches);

}  // namespace aicsim::sim
