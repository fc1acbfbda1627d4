// How tiles get into the slots of a TPipe and out of them. All take the operands of TPUSH and TPOP.
#pragma once

#include "isa/sharing/fifo_end.hpp"

namespace aicsim::isa {

namespace fifo_operand {
inline constexpr size_t kEnd = 0, kData = 1, kLane = 2, kRing = 3, kConversion = 5;
}

pto::TileSplitAxis split_of(const Call& call);

void push_tile(const FifoEnd& producer);
// Returns where the tile now lies.
uint64_t pop_tile(const FifoEnd& consumer);
// This core's part of the current slot, for the GlobalTensor form.
uint64_t address_in_slot(const FifoEnd& end);

}  // namespace aicsim::isa
