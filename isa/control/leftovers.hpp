// The modes that a kernel leaves switched on, which the next kernel on that core inherits.
#pragma once

#include "isa/call.hpp"

namespace aicsim::isa {

// Call it when the kernel has returned.
void report_leftover_modes(Issuer& core);

}  // namespace aicsim::isa
