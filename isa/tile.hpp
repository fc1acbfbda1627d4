// Where the elements of a tile lie.
#pragma once

#include <boost/container/static_vector.hpp>

#include "isa/region.hpp"

namespace aicsim::isa {

// A block of a fractal tile may cut fractals on all four sides, which takes nine regions.
using Regions = boost::container::static_vector<Region, 9>;

struct Tile : abi::Tile {
    // The tile's place in the call, by which reports find its name.
    int operand = -1;

    [[nodiscard]] int64_t element_bytes() const { return static_cast<int64_t>(size_of(type)); }
    [[nodiscard]] bool is_fractal() const { return fractal_order != abi::Order::None; }
    [[nodiscard]] bool is_row_major() const { return order == abi::Order::RowMajor; }
    [[nodiscard]] bool is_empty() const { return valid_rows <= 0 || valid_cols <= 0; }

    [[nodiscard]] uint64_t declared_bytes() const;

    // The shape of one fractal; 1 by 1 for a plain tile.
    [[nodiscard]] int64_t fractal_rows() const;
    [[nodiscard]] int64_t fractal_cols() const;

    [[nodiscard]] uint64_t address_of(int64_t row, int64_t col) const;

    // The exact bytes of a block of elements: one region for a plain tile, none for an empty block.
    [[nodiscard]] Regions block(int64_t first_row, int64_t first_col, int64_t row_count,
                                int64_t col_count) const;
    [[nodiscard]] Regions valid_block() const { return block(0, 0, valid_rows, valid_cols); }
};

}  // namespace aicsim::isa
