// Names from symbols. Unlike those in DWARF, they are the same under every compiler.
#pragma once

#include <string>

namespace aicsim::sim {

// The symbol itself if it is not mangled.
std::string demangled(const std::string& symbol);

// With template arguments, but without result, namespace and parameters.
std::string plain_name(const std::string& symbol);

}  // namespace aicsim::sim
