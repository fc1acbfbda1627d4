// From the DWARF types of a function's parameters to the simulator's.
#pragma once

#include <elfutils/libdw.h>

#include "sim/source/entry.hpp"

namespace aicsim::sim {

std::vector<Parameter> read_parameters(Dwarf_Die& function);

}  // namespace aicsim::sim
