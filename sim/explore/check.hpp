// A kernel judged over many launches.
#pragma once

#include "sim/explore/space.hpp"
#include "sim/launch/kernel.hpp"

namespace aicsim::sim {

// One result for each entry. It runs kernel code, so call it in a Worker. Throws what KernelFile::entries
// does.
std::vector<KernelResult> check_file(const KernelFile& file);

// Compiles and checks in a Worker of its own. Whatever goes wrong is an obstacle in the result.
std::vector<KernelResult> check_isolated(const Settings& settings);

// For the first launch of the space: the errors that other invented inputs escape become warnings.
void weigh_findings(const Kernel& kernel, const Space& space, KernelResult& result);

}  // namespace aicsim::sim
