// The operands of an intrinsic: pointers whose memory the intrinsic implies, and numbers of fixed width.
#pragma once

#include "isa/transfer/place.hpp"

namespace aicsim::isa {

// Throws Unsupported for another count, which is an overload that the lowering does not know.
void expect_operands(const Call& call, size_t count);

// An integer as its field of `bits` bits holds it.
int64_t field(const Call& call, size_t index, int bits);

constexpr int64_t bit_field(uint64_t word, int first, int bits) {
    return static_cast<int64_t>(word >> first & ((uint64_t{1} << bits) - 1));
}

// Where a pointer operand leads. A number in its place counts as a pointer to bytes.
Place pointee(const Call& call, size_t index, Space space);
// The same for an address that came in a register, which no operand is to blame for.
Place place_at(Space space, uint64_t address, Type type);

inline Place with_type(Place place, Type type) {
    place.type = type;
    return place;
}

}  // namespace aicsim::isa
