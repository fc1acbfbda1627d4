// The masks that comparisons write and selections read: one bit per element, the lowest bit first.
#pragma once

#include "aicsim/options.hpp"
#include "isa/numbers/arithmetic.hpp"
#include "isa/tile.hpp"

namespace aicsim::isa {

// The mask tile as bytes, of which `bytes` in each of `rows` rows are valid.
inline Tile mask_bytes(Tile mask, int64_t rows, int64_t bytes) {
    mask.cols *= static_cast<int32_t>(mask.element_bytes());
    mask.type = Type::U8;
    mask.order = abi::Order::RowMajor;
    mask.fractal_order = abi::Order::None;
    mask.valid_rows = static_cast<int32_t>(rows);
    mask.valid_cols = static_cast<int32_t>(bytes);
    return mask;
}

inline constexpr uint16_t kMaskAlignment = 16;

// Sets the bits of a cleared mask.
void compare_into_mask(pto::CmpMode mode, Type type, std::byte* mask, Source a, Source b, size_t count);

}  // namespace aicsim::isa
