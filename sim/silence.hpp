// The comment that silences rules on its own line:  // aicsim: ignore race, event-leak - MTE2 to V only
#pragma once

#include "sim/result.hpp"

namespace aicsim::sim {

// Whether any line that the finding cites silences its rule.
bool is_silenced(const Finding& finding);

// Moves such findings to `silenced`.
void set_aside_silenced(KernelResult& kernel);

}  // namespace aicsim::sim
