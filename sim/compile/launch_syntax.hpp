// Rewrites launches and __global__ functions, differently for the host and for the device.
#pragma once

#include "sim/compile/rewriter.hpp"

namespace aicsim::sim {

// A launch becomes a plain call, which instantiates the kernel. A static kernel is exported like any other.
std::vector<Edit> launch_edits_for_device(const Tokens& tokens);

// See aicsim/launch.hpp.
std::vector<Edit> launch_edits_for_host(const Tokens& tokens);

// Empties the functions that only the device runs, but for those whose bodies give a type or a constant.
std::vector<Edit> edits_without_device_functions(const Tokens& tokens);

// Lets a launch in Ascend C pass a void* for any pointer.
std::vector<Edit> edits_for_untyped_pointers(const Tokens& tokens);

}  // namespace aicsim::sim
