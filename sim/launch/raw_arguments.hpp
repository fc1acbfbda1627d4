// The arguments that host code passes to a kernel.
#pragma once

#include <string>

#include "aicsim/launch.hpp"
#include "isa/vocabulary.hpp"

namespace aicsim::sim {

// Of a pointer or a scalar.
uint64_t bits_of(const abi::LaunchArgument& argument);

// As `--arg` takes it.
std::string scalar_text(isa::Type type, uint64_t bits);

}  // namespace aicsim::sim
