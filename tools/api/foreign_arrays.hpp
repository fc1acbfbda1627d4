// The arguments of the C interface as the inputs of a launch.
#pragma once

#include "aicsim/c_interface.h"
#include "sim/launch/inputs.hpp"

namespace aicsim::api {

// Arrays that overlap stay so. Throws std::runtime_error with the cause.
sim::Inputs inputs_of(const sim::Signature& signature, std::span<const aicsim_argument> arguments);

}  // namespace aicsim::api
