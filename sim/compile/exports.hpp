// Which functions of a kernel's object file stay visible when it is linked.
#pragma once

#include <string>

namespace aicsim::sim {

// A version script that exports the __global__ functions and nothing else, so that host code is discarded.
// They are the protected ones: hiding all others instead would also hide a template's instance for a class.
std::string export_script(std::string object);

}  // namespace aicsim::sim
