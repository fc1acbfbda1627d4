// From a kernel's settings to the launches that are made of it. For an operator in Ascend C there is one for
// each choice of types and shapes.
#pragma once

#include "sim/launch/settings.hpp"

namespace aicsim::sim {

// At least one and at most `most`. Any other kernel's settings come back as they are, but for what its build
// says of auto-sync. Throws std::runtime_error with the cause.
std::vector<Settings> cases_of(Settings settings, size_t most);

}  // namespace aicsim::sim
