// The sorting instructions work on records: a value, padded to four bytes, and then a 32-bit index. The
// largest value comes first, and equal values keep their order.
#pragma once

#include "isa/numbers/values.hpp"
#include "isa/vector/routine.hpp"

namespace aicsim::isa {

inline constexpr int64_t kRecordBytes = 8;
inline constexpr int64_t kIndexAt = 4;

// An integer in the order of the floating-point value. NaNs lie beyond the infinity of their sign.
inline int64_t key_at(const Memory& memory, Type type, uint64_t address) {
    const uint64_t bits = load_element(type, memory.at(Space::Ub, address));
    const uint64_t sign = uint64_t{1} << (8 * size_of(type) - 1);
    const auto magnitude = static_cast<int64_t>(bits & (sign - 1));
    return (bits & sign) != 0 ? -magnitude : magnitude;
}

inline bool require_sortable(const Call& call, const Tile& tile) {
    return require_type(call, tile, {types::kFloatHalf, types::kFloatHalf}) &&
           require_same_type(call, tile, call.tile(0)) && require_row_major(call, tile);
}

}  // namespace aicsim::isa
