// Signals between cores.
#pragma once

#include "isa/call.hpp"

namespace aicsim::isa {

// Whether a store to the address goes to the device's signal counters, which set_ffts_base_addr names.
bool is_signal_port(const Call& call, uint64_t address);

void emit_signal(const Call& call, Pipe pipe, uint64_t message);

}  // namespace aicsim::isa
