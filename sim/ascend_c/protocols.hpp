// The library's own protocols between cores, which poll GM on purpose.
#pragma once

#include <vector>

#include "sim/result.hpp"

namespace aicsim::sim {

// Only the messages themselves go. The data that they hand over is judged like any other.
void account_for_library_protocols(std::vector<Finding>& findings);

}  // namespace aicsim::sim
