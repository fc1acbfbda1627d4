// Probes a kernel's inputs until every branch has gone each way, or the budget is spent.
#pragma once

#include "sim/explore/frontier.hpp"

namespace aicsim::sim {

// The inputs that are worth a launch.
struct Leads {
    std::vector<Lead> probed;  // best first
    std::vector<Choice> with_many_blocks;
};

Leads find_leads(Trials& trials, Effort budget);

}  // namespace aicsim::sim
