// What a repository's build files say of a kernel in Ascend C: its auto-sync setting and its macros.
#pragma once

#include "sim/launch/settings.hpp"

namespace aicsim::sim {

// What the settings hold already stays.
void read_build_settings(Settings& settings);

}  // namespace aicsim::sim
