// Checks many files side by side, each in a process of its own.
#pragma once

#include <functional>

#include "sim/check/discovery.hpp"

namespace aicsim::sim {

// Called for each assignment in turn, by its number, as soon as it and those before it have ended. A file
// that is no kernel has no results.
using AssignmentDone = std::function<void(size_t, std::vector<KernelResult>)>;

void check_all(const std::vector<Assignment>& assignments, int jobs, const AssignmentDone& done);

}  // namespace aicsim::sim
