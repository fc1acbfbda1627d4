// A build folder of PyPTO: kernels/aiv, kernels/aic and orchestration beside ptoas, which has the .pto files.
#pragma once

#include "sim/result.hpp"

namespace aicsim::sim {

// Of the folder that holds this generated file. Empty if there is none, or if no .pto file says.
std::optional<isa::Arch> target_of_generated(const std::string& file);

// Whether it lies in ptoas, and no file under kernels wraps it.
bool is_unwrapped_ptoas_output(const std::string& file);

// Adds to each finding in generated code the .pto operation and the Python line that it came from.
void cite_generators(KernelResult& result);

}  // namespace aicsim::sim
