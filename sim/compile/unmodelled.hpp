// Code that aicsim does not model is refused where a launch reaches it. The source's words only explain a
// file that does not compile.
#pragma once

#include "sim/compile/compile.hpp"

namespace aicsim::sim {

// As compile_kernel. It also throws for a kernel that is written for auto mode.
CompiledKernel compile_modelled(const CompileRequest& request, isa::CoreKind kind);

}  // namespace aicsim::sim
