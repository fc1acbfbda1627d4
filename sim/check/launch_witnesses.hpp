// Witnesses for the races of one launch of a kernel.
#pragma once

#include "sim/launch/launch.hpp"
#include "sim/values/witnesses.hpp"

namespace aicsim::sim {

// `command` makes the same launch.
WitnessedRun witnessed_launch(const Kernel& kernel, Inputs inputs, int blocks, std::string command);

}  // namespace aicsim::sim
