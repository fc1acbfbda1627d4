// Clang has no hook for a comparison of floats, so the machine code is asked.
#pragma once

#include "sim/compile/compile.hpp"

namespace aicsim::sim {

// Making an integer of one counts, since that may be compared next. True also if the object cannot be
// disassembled.
bool may_compare_floats(const CompiledKernel& kernel);

}  // namespace aicsim::sim
