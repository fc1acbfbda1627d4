// Who waits for whom when nothing can move.
#pragma once

#include "models/execution/observer.hpp"

namespace aicsim::sim {

struct WaitAnalysis {
    // For each blocked pipe, the blocked pipes that could have released it.
    std::vector<std::vector<size_t>> releasers;
    // The pipes at the bottom of the jam, each waiting for the next: a cycle, or one that nobody can release.
    std::vector<size_t> knot;
};

WaitAnalysis analyse_waits(std::span<const models::BlockedPipe> blocked);

// The instruction in `holder`'s queue that would release `waiter`, if there is one.
const isa::Instruction* queued_release(const models::BlockedPipe& waiter, const models::BlockedPipe& holder);

}  // namespace aicsim::sim
