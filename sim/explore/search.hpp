// Chooses the launches of a kernel, guided by the branches that they take and the values that they compare.
#pragma once

#include "sim/explore/trials.hpp"

namespace aicsim::sim {

// What one launch may take before it is cut short, for a budget of `launches`.
Effort launch_limit(int launches);

// Adds about `launches` trials at most, and fewer if they are costly. The first has no input changed. If some
// integer proves to be an address, the trials start over in a space that knows it.
void search(Trials& trials, int launches, bool times_the_first = false);

}  // namespace aicsim::sim
