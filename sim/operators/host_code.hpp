// Builds an operator's host code against the stand-ins, and asks it for calls.
#pragma once

#include "sim/launch/settings.hpp"
#include "sim/operators/tiled_call.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {

// `parameters` are the entry's. The answer has no call if the definition could not be read. Throws
// std::runtime_error for a mistake in what the user gave.
HostAnswer ask_host_code(const Settings& settings, const Words& sources, const Words& parameters,
                         size_t most);

}  // namespace aicsim::sim
