// The types that an operator's tensors can have together.
#pragma once

#include "sim/operators/wishes.hpp"

namespace aicsim::sim {

// Those that agree with the wishes, the plainest first, and without shapes. Throws std::runtime_error if
// there is none.
std::vector<std::vector<CallTensor>> type_combinations(const ascend_c::Definition& definition,
                                                       const Wishes& wishes);

}  // namespace aicsim::sim
