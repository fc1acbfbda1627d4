// Probes a kernel's inputs until every branch has gone each way, or the budget is spent.
#pragma once

#include "sim/explore/frontier.hpp"

namespace aicsim::sim {

// The inputs that are worth a launch, best first.
std::vector<Lead> find_leads(Trials& trials, Effort budget);

}  // namespace aicsim::sim
