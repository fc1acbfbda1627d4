// An untyped slot's kind is first guessed from the source. What the kernel does with it decides.
#pragma once

#include "sim/launch/kernel.hpp"

namespace aicsim::sim {

// A slot that was taken for a number holds a tensor if the kernel, given one, reads its descriptor.
Kernel with_slots_as_used(Kernel kernel);

}  // namespace aicsim::sim
