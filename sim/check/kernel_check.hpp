// A kernel judged over many launches.
#pragma once

#include "sim/launch/kernel.hpp"

namespace aicsim::sim {

// One result for each entry, with the fixes that it has verified. It runs kernel code, so call it in a
// Worker. Throws what KernelFile::entries does.
std::vector<KernelResult> check_file(const KernelFile& file);

// Compiles and checks in a Worker of its own. Whatever goes wrong is an obstacle in the result.
std::vector<KernelResult> check_isolated(const Settings& settings);

}  // namespace aicsim::sim
