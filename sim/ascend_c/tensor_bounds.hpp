// out-of-bounds inside a memory: an access that begins in a tensor and ends past it.
#pragma once

#include <span>

#include "sim/ascend_c/queue_ledger.hpp"

namespace aicsim::sim {

// The argument of a call to which one of its accesses belongs. Null for the library's own scratch memory.
const isa::TensorArgument* tensor_of(const isa::Access& access,
                                     std::span<const isa::TensorArgument> arguments);

// What a comparison reads past its tensor, to the end of its repeat, decides no bit that is used.
void drop_rest_of_repeat(isa::Access& access, const isa::TensorArgument& tensor);

void check_bounds(CheckContext& context, const models::CoreView& core, const isa::Instruction& instruction,
                  const isa::Access& access, const isa::TensorArgument& tensor, const QueueLedger& queues);

}  // namespace aicsim::sim
