// The outcomes of a kernel's branches, counted by statement so that compilers agree.
#pragma once

#include "sim/explore/trials.hpp"

namespace aicsim::sim {

Explored summarise_exploration(const Trials& trials);

}  // namespace aicsim::sim
