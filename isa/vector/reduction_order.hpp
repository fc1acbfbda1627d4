// The order in which each target combines the elements of a row or a column. Every step rounds to the
// element type, so the order decides the result.
#pragma once

#include <vector>

#include "isa/memory.hpp"
#include "isa/numbers/arithmetic.hpp"

namespace aicsim::isa {

// Adjacent values of the source's type.
using Values = std::vector<std::byte>;

enum class RowOrder : uint8_t {
    TreePerRepeat,   // a tree of adjacent pairs in each 256 bytes, then those results from left to right
    RepeatsFirst,    // a2a3's sum: the repeats lane by lane in pairs, then one tree
    BlocksFirst,     // a2a3's sum of four fp32 shapes: trees of 8 first
    BlockLanes,      // a2a3's product: the blocks lane by lane, then the lanes from left to right
    HalvedRegister,  // a5's product: the repeats lane by lane, then the upper half onto the lower
};

enum class ColumnOrder : uint8_t {
    RowByRow,
    PairByPair,      // r0 + (r1 + r2) + (r3 + r4) ...
    TreeOddToFirst,  // adjacent pairs; an odd row joins the first result
    TreeOddToLast,
};

// `src` is a view that is not empty.
Values reduce_each_row(const Memory& memory, const Tile& src, BinaryOp op, RowOrder order);
Values reduce_each_column(const Memory& memory, const Tile& src, BinaryOp op, ColumnOrder order);
// For an even number of columns.
Values add_adjacent_pairs(const Memory& memory, const Tile& src);

// Fills a view row by row.
void store_values(const Memory& memory, const Tile& dst, const Values& values);

}  // namespace aicsim::isa
