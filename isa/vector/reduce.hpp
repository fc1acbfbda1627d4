// What the reductions have in common.
#pragma once

#include "isa/vector/routine.hpp"
#include "isa/vector/taint.hpp"

namespace aicsim::isa {

// One element for each row of `src`, in a row-major tile or in a column.
inline bool require_result_per_row(const Call& call, const Tile& dst, const Tile& src) {
    expect(call, src.is_empty() || dst.valid_rows == src.valid_rows,
           "as many valid rows in its result as in its source");
    return require(call, !dst.is_fractal() && (dst.is_row_major() || dst.cols == 1),
                   "its result in a row-major tile, or in a column-major tile with one column");
}

inline bool require_result_per_column(const Call& call, const Tile& dst, const Tile& src) {
    expect(call, src.is_empty() || dst.valid_cols == src.valid_cols,
           "as many valid columns in its result as in its source");
    return require_row_major(call, dst);
}

inline void propagate_along_rows(Definedness& definedness, const Tile& dst, const Tile& src) {
    for (int64_t row = 0; row < dst.valid_rows; ++row) {
        definedness.mark(dst, row, 0, taint_of_run(definedness, src, row, 0, src.valid_cols));
    }
}

inline void propagate_down_columns(Definedness& definedness, const Tile& dst, const Tile& src) {
    for (int64_t row = 0; row < src.valid_rows; ++row) {
        if (taint_of_run(definedness, src, row, 0, src.valid_cols) == 0) continue;
        for (int64_t col = 0; col < std::min(src.valid_cols, dst.valid_cols); ++col) {
            definedness.mark(dst, 0, col, definedness.of(src, row, col));
        }
    }
}

}  // namespace aicsim::isa
