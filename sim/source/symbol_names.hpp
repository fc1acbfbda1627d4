// Names from symbols. Unlike those in DWARF, they are the same under every compiler.
#pragma once

#include <optional>
#include <string>

#include "isa/vocabulary.hpp"

namespace aicsim::sim {

// The symbol itself if it is not mangled.
std::string demangled(const std::string& symbol);

// With template arguments, but without result, namespace and parameters.
std::string plain_name(const std::string& symbol);

// The symbol of the function that a type is local to, from the type's mangled name.
std::string enclosing_symbol(std::string_view local_type);

// The format that a class of our kernel headers stands for, from its name in the debug information.
std::optional<isa::Type> number_class(std::string_view name);

}  // namespace aicsim::sim
