// An operator's tests launch its kernel through tikicpulib.h. Their build generates the tiling's struct for
// both.
#pragma once

#include "sim/compile/request.hpp"

namespace aicsim::sim {

// Empty unless the file is an operator's kernel, or a test of one.
std::optional<OperatorBuild> build_for_kernel_test(const CompileRequest& request);

}  // namespace aicsim::sim
