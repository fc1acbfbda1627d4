// A kernel in Ascend C trusts the sizes that its host has worked out. Where aicsim has had to invent them,
// only some faults say anything about the kernel.
#pragma once

#include "sim/explore/trials.hpp"

namespace aicsim::sim {

// Whether the launch read a tiling struct that no host has written.
bool reads_invented_struct(const Trials& trials, const Trial& trial);

// Makes the error a warning if a caller might never pass what shows it, and says what to give.
void doubt_invented_sizes(Finding& error, const Trials& trials, const Trial& witness);

}  // namespace aicsim::sim
