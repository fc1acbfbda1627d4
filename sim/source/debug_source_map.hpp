// The source map of loaded kernels. It reads debug information only when it is asked.
#pragma once

#include <memory>

#include "sim/source/loaded_kernel.hpp"
#include "sim/source_map.hpp"

namespace aicsim::sim {

// Instruction sites are those of the functions that `entries` can reach. They must be entries of loaded
// kernels: one for each kind of core in the launch.
std::unique_ptr<SourceMap> make_source_map(std::vector<const Entry*> entries);

}  // namespace aicsim::sim
