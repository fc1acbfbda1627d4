// Adds what one exploration of a kernel found to the result of others.
#pragma once

#include "sim/result.hpp"

namespace aicsim::sim {

void add_ground(KernelResult& whole, const KernelResult& part);
// Those that it has not yet, or has only as less severe.
void add_findings(KernelResult& whole, std::vector<Finding> findings);

}  // namespace aicsim::sim
