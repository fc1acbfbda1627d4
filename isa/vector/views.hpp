// The library addresses most operands by a base and a pitch of its own choosing, whatever the tile says.
// A view is a plain row-major tile that describes those bytes.
#pragma once

#include "isa/call.hpp"

namespace aicsim::isa {

// Elements from one row to the next.
inline int64_t row_pitch(const Tile& tile) {
    return tile.is_row_major() ? tile.cols : 1;
}

inline int64_t elements_per_block(const Tile& tile) {
    return static_cast<int64_t>(kBlockBytes) / tile.element_bytes();
}

inline int64_t elements_per_repeat(const Tile& tile) {
    return static_cast<int64_t>(kRepeatBytes) / tile.element_bytes();
}

// An empty view has neither rows nor columns.
inline Tile view(Tile tile, int64_t rows, int64_t cols, int64_t pitch) {
    constexpr int64_t kLargest = int64_t{1} << 30;
    const bool empty = rows <= 0 || cols <= 0;
    tile.order = abi::Order::RowMajor;
    tile.fractal_order = abi::Order::None;
    tile.cols = static_cast<int32_t>(std::min(pitch, kLargest));
    tile.valid_rows = empty ? 0 : static_cast<int32_t>(std::min(rows, kLargest));
    tile.valid_cols = empty ? 0 : static_cast<int32_t>(std::min(cols, kLargest));
    return tile;
}

inline Tile view(const Tile& tile, int64_t rows, int64_t cols) {
    return view(tile, rows, cols, row_pitch(tile));
}

inline Tile valid_view(const Tile& tile) {
    return view(tile, tile.valid_rows, tile.valid_cols);
}

inline Tile run_view(const Tile& tile, int64_t count) {
    return view(tile, 1, count, count);
}

// The same shape, starting at another element.
inline Tile shifted(Tile tile, int64_t row, int64_t col) {
    tile.address = tile.address_of(row, col);
    return tile;
}

inline Tile last_row(const Tile& rows) {
    return shifted(view(rows, 1, rows.valid_cols), rows.valid_rows - 1, 0);
}

inline Tile retyped(Tile tile, Type type) {
    tile.type = type;
    return tile;
}

// a2a3 copies within UB in whole blocks, so each row's tail moves too.
inline Tile as_copied(VectorUnit vector_unit, const Tile& rows) {
    if (vector_unit == VectorUnit::Registers) return rows;
    return view(rows, rows.valid_rows, round_up<int64_t>(rows.valid_cols, elements_per_block(rows)));
}

inline int64_t row_bytes(const Tile& rows) {
    return rows.valid_cols * rows.element_bytes();
}

inline int64_t pitch_bytes(const Tile& rows) {
    return rows.cols * rows.element_bytes();
}

inline int64_t element_count(const Tile& rows) {
    return int64_t{rows.valid_rows} * rows.valid_cols;
}

inline bool same_valid_shape(const Tile& a, const Tile& b) {
    return a.valid_rows == b.valid_rows && a.valid_cols == b.valid_cols;
}

// The library picks some paths by the tile's type alone.
inline bool is_statically_full(const Tile& tile) {
    return tile.static_valid_shape && tile.valid_rows == tile.rows && tile.valid_cols == tile.cols;
}

}  // namespace aicsim::isa
