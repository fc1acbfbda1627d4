// Where aicsim's own files are, in a build tree or in an installation that may have been moved.
#pragma once

#include <string>

namespace aicsim::sim {

// The path of libaicsim.
const std::string& own_library();

// The folder of the headers that kernels include. Throws CompileError if it is missing.
const std::string& own_headers();

// Of their names and contents.
const std::string& own_headers_hash();

}  // namespace aicsim::sim
