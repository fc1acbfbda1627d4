// A finding at a call of Ascend C gets its remedy in Ascend C.
#pragma once

#include "sim/result.hpp"

namespace aicsim::sim {

// Leaves any other finding alone.
void restate_fix_in_ascend_c(Finding& finding);

}  // namespace aicsim::sim
