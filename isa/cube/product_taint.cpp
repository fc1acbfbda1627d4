// A sum is undefined when its row of A, its column of B, its bias or its earlier value is.
#include <vector>

#include "isa/cube/product.hpp"
#include "isa/transfer/runs.hpp"

namespace aicsim::isa {
namespace {

Taint taint_at(Definedness& definedness, const Place& place, int64_t bytes) {
    return definedness.of(place.space, place.address, static_cast<uint64_t>(bytes));
}

std::vector<Taint> taints_of_lines(Definedness& definedness, const Factor& factor, int64_t lines, int64_t k) {
    std::vector<Taint> taints(static_cast<size_t>(lines));
    const int64_t length = divide_up(k * kBlock, factor_block(factor.place.type));
    const bool values_matter = taint_at(definedness, factor.place, factor.bytes) != 0;
    const bool scales_matter =
        factor.scales && taint_at(definedness, *factor.scales, factor.scale_bytes) != 0;
    for (int64_t line = 0; line < lines; ++line) {
        Taint& taint = taints[static_cast<size_t>(line)];
        for (int64_t first = 0; values_matter && taint == 0 && first < length; first += kBlock) {
            taint = taint_at(definedness, factor.place.plus(factor.offset_of(line, first / kBlock)),
                             std::min(kBlock, length - first));
        }
        for (int64_t group = 0; scales_matter && taint == 0 && group * Product::kScaleGroup < k; ++group) {
            taint = taint_at(definedness, factor.scales->plus(factor.scale_offset_of(line, group)), 1);
        }
    }
    return taints;
}

// The 16 sums of one row of a fractal.
void mark_row(Definedness& definedness, const Place& row, Taint of_row, std::span<const Taint> of_cols) {
    for (size_t first = 0, end = 0; first < of_cols.size(); first = end) {
        const Taint taint = either(of_row, of_cols[first]);
        while (end < of_cols.size() && either(of_row, of_cols[end]) == taint) ++end;
        if (taint == 0) continue;
        definedness.mark(row.space, row.address + first * Product::kSumBytes,
                         (end - first) * Product::kSumBytes, taint);
    }
}

}  // namespace

void Product::propagate(Definedness& definedness) const {
    const int64_t rows = is_gemv() ? 1 : fractals_down() * kFractalRows;
    const int64_t cols = fractals_across() * kFractalRows;
    const std::vector<Taint> of_rows = taints_of_lines(definedness, left, rows, k);
    std::vector<Taint> of_cols = taints_of_lines(definedness, right, cols, right_depth());
    for (int64_t col = 0; bias && col < cols; ++col) {
        Taint& taint = of_cols[static_cast<size_t>(col)];
        taint = either(taint, taint_at(definedness, bias->plus(col * kSumBytes), kSumBytes));
    }
    for (int64_t across = 0; across < fractals_across(); ++across) {
        const Place column = sum_fractal(0, across);
        for (int64_t row = 0; row < rows; ++row) {
            mark_row(definedness, column.plus(row * kSumRowBytes), of_rows[static_cast<size_t>(row)],
                     std::span(of_cols).subspan(static_cast<size_t>(across * kFractalRows), kFractalRows));
        }
        if (accumulates) copy_definedness(definedness, {.bytes = rows * kSumRowBytes}, column, column);
    }
}

}  // namespace aicsim::isa
