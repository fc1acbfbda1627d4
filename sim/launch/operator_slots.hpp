// What the types and the tiling of an operator add to the parameters of its entry, which are plain bytes.
#pragma once

#include "sim/launch/kernel.hpp"

namespace aicsim::sim {

void describe_operator_slots(const OperatorCase& operator_case, const CoreEntries& entries,
                             Signature& signature);

}  // namespace aicsim::sim
