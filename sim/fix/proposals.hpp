// Finds the fewest flags and barriers that cure a kernel's findings, by trying them in its launches.
#pragma once

#include "sim/explore/verdict.hpp"

namespace aicsim::sim {

// Gives one `cause` to the findings that one change cures, with its root first. Where the change can be made,
// they also get its `edits` and `proposal`, which are yet to be verified.
void propose_fixes(const Trials& trials, Judgement& judgement, Repairs repairs);

// Only the causes, for the first launch of the space as `run` made it.
void find_causes(const Kernel& kernel, const Space& space, KernelResult& result);

}  // namespace aicsim::sim
