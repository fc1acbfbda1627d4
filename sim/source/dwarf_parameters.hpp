// From the DWARF types of a function's parameters to the simulator's.
#pragma once

#include <elfutils/libdw.h>

#include "sim/source/entry.hpp"

namespace aicsim::sim {

// Of the struct that its first parameter points to, as far as they can be described.
std::vector<Parameter> read_members_behind(Dwarf_Die& function);
std::vector<Parameter> read_parameters(Dwarf_Die& function);

}  // namespace aicsim::sim
