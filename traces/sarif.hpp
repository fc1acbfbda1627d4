// SARIF 2.1.0, for code scanning.
#pragma once

#include <string>

#include "sim/result.hpp"

namespace aicsim::traces {

// Paths below the working folder are relative to it. A kernel that could not be judged is a notification.
std::string to_sarif(const sim::Report& report);

}  // namespace aicsim::traces
