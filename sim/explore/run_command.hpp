// The `aicsim run` that repeats a launch.
#pragma once

#include "sim/launch/settings.hpp"

namespace aicsim::sim {

// Quoted for a POSIX shell. It holds every setting that can change a result, but for the ranges.
std::string run_command(const Settings& settings);

}  // namespace aicsim::sim
