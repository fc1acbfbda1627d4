// Looks for a launch that runs a finding's lines on other invented inputs, and does not show it.
#pragma once

#include "sim/explore/trials.hpp"

namespace aicsim::sim {

// Each may add a few trials near the witness, and gives null if it finds none.

// By any other sizes, offsets or indices. What only chooses between branches is held as the witness has it.
const Trial* escape_by_quantities(Trials& trials, const Finding& finding, const Trial& witness);

// By the very same path, with only other on-chip addresses or event ids.
const Trial* escape_by_placement(Trials& trials, const Finding& finding, const Trial& witness);

// With the same work on data, so that the input which differs only says how many flags or slots are in use at
// once.
const Trial* escape_with_same_work(Trials& trials, const Finding& finding, const Trial& witness);

// The inputs in which two choices differ, but for null pointers and the block count.
std::vector<InputKey> differing_inputs(const Space& space, const Choice& a, const Choice& b);

}  // namespace aicsim::sim
