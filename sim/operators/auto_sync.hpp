// What a repository's build files say about the device compiler's own synchronisation of one kernel.
#pragma once

#include "sim/launch/settings.hpp"

namespace aicsim::sim {

// Leaves what the user has said, and a kernel of which no file speaks.
void read_auto_sync(Settings& settings);

}  // namespace aicsim::sim
