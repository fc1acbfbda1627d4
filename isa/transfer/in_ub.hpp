// Issuing a move whose two ends are both in UB.
#pragma once

#include "isa/transfer/transfer.hpp"

namespace aicsim::isa {

// On V. Objects when the move would overwrite bytes that it has yet to read.
void emit_vector_move(const Call& call, Instruction&& instruction);

// As a loop on S, which the library fences against V.
void emit_scalar_move(const Call& call, const Transfer& transfer);

// For an end that the unit reaches with unaligned accesses.
inline Place aligned_to_element(Place place) {
    place.alignment = static_cast<uint16_t>(size_of(place.type));
    return place;
}

}  // namespace aicsim::isa
