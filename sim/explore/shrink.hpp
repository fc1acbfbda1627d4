// The simplest inputs that show a finding.
#pragma once

#include "sim/explore/trials.hpp"

namespace aicsim::sim {

// Starts from the trials so far, of which one shows it. Each further launch is taken from `launches`.
const Trial& simplest_witness(Trials& trials, const Finding& finding, int& launches);

}  // namespace aicsim::sim
