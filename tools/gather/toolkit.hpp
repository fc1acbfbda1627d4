// The stand-in for the vendor's toolkit: a folder of links to our own program, library and headers.
#pragma once

#include <map>
#include <string>

namespace aicsim::gather {

using Environment = std::map<std::string, std::string>;

// Makes the folder if need be, and gives the variables that lead compilers, CMake and Python to it.
Environment toolkit_environment();

}  // namespace aicsim::gather
