// Lines that no launch can reach, because they handle an enumerator that nothing produces. Generators emit
// such helpers into every kernel.
#pragma once

#include <set>

#include "sim/compile/compile.hpp"

namespace aicsim::sim {

// The first file is the kernel's own, and only it is searched. When in doubt a line is left alive.
std::set<SourceLine> lines_of_dead_cases(const std::vector<UserFile>& files);

}  // namespace aicsim::sim
