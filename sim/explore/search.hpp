// Chooses the launches of a kernel, guided by what they reach and by the values that they compare.
#pragma once

#include "sim/explore/trials.hpp"

namespace aicsim::sim {

// What one launch may take before it is cut short, for a budget of `launches`.
Effort launch_limit(int launches);

// Adds about `launches` trials at most, and fewer if they are costly. The first has no input changed.
void search(Trials& trials, int launches);

}  // namespace aicsim::sim
