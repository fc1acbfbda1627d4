// The first inputs after the usual ones. Inputs often have to agree with each other, so these move them all
// at once.
#pragma once

#include "sim/explore/frontier.hpp"

namespace aicsim::sim {

void add_seeds(Frontier& frontier);

// A loop up to the least of two lengths does not move with either alone.
void grow_together(Frontier& frontier, const Probe& base, const std::vector<InputKey>& knobs);

}  // namespace aicsim::sim
