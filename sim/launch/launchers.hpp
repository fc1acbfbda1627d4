// The functions aclrtlaunch_NAME, through which the toolkit's `ascendc_library` lets plain C++ launch a
// kernel.
#pragma once

#include "sim/compile/module.hpp"

namespace aicsim::sim {

// Writes a header for each entry with C linkage, and returns the definitions, which belong after the entries.
std::string write_launchers(const Module& module, const std::string& folder);

}  // namespace aicsim::sim
