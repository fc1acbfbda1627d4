// How pto-isa's routines treat the vector mask, on a target whose vector unit has one. Most take it to be in
// normal mode with every lane on, and only some set it for themselves.
#pragma once

#include "isa/call.hpp"

namespace aicsim::isa {

// Before a tile instruction is lowered: objects to a mask that it cannot work under, and leaves the mask as
// the library's routine would.
void meet_vector_mask(const Call& call);

// The vector unit checks an operand's address even if it has no element to work on.
void check_empty_operand(const Call& call, int operand, uint64_t address, Severity severity);

}  // namespace aicsim::isa
