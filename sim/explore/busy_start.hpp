// Better first inputs for a kernel that does little with the usual ones, such as a length below one tile.
#pragma once

#include "sim/explore/space.hpp"
#include "sim/launch/launch.hpp"

namespace aicsim::sim {

// Whether the launch ran so little, or went so far astray, that other invented inputs are worth a search.
bool needs_better_start(const Launched& launched);

// The space that starts from the cheapest launch among those that reach the most lines. None if no invented
// input does better than `first`.
std::optional<Space> find_busy_start(const Kernel& kernel, const Space& space, const Launched& first);

}  // namespace aicsim::sim
