#include "isa/vector/taint.hpp"

namespace aicsim::isa {

void propagate_elementwise(Definedness& definedness, const Tile& dst, std::span<const Tile> sources) {
    const auto taint_of = [&](int64_t row, int64_t col, int64_t count) {
        Taint taint = 0;
        for (const Tile& src : sources)
            taint = either(taint, taint_of_run(definedness, src, row, col, count));
        return taint;
    };
    for (int64_t row = 0; row < dst.valid_rows; ++row) {
        if (taint_of(row, 0, dst.valid_cols) == 0) continue;
        for (int64_t col = 0; col < dst.valid_cols; ++col)
            definedness.mark(dst, row, col, taint_of(row, col, 1));
    }
}

}  // namespace aicsim::isa
