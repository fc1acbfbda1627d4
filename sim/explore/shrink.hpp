// The simplest inputs that show a finding.
#pragma once

#include "sim/explore/trials.hpp"
#include "sim/finding_lines.hpp"

namespace aicsim::sim {

// The worst finding of the trial with that identity. Null if there is none.
const Finding* finding_in(const Trial& trial, const FindingIdentity& identity);

// Starts from the trials so far, of which one shows it. What further launches cost is taken from `budget`.
const Trial& simplest_witness(Trials& trials, const FindingIdentity& identity, Effort& budget);

}  // namespace aicsim::sim
