#include "isa/tile.hpp"

namespace aicsim::isa {
namespace {

constexpr int64_t kFractalSide = 16;
constexpr int32_t kAccumulatorFractalBytes = 1024;
constexpr int32_t kScaleFractalBytes = 32;

// The fractal's length along its contiguous direction.
int64_t fractal_depth(const Tile& tile) {
    if (tile.fractal_bytes == kAccumulatorFractalBytes) return kFractalSide;
    if (tile.fractal_bytes == kScaleFractalBytes) return 2;
    return static_cast<int64_t>(kBlockBytes) / tile.element_bytes();
}

// `fractals` stretches of `length` elements, one per fractal along an axis.
struct Stretch {
    int64_t first, length, fractals;
};

boost::container::static_vector<Stretch, 3> split_at_fractals(int64_t first, int64_t count, int64_t side) {
    boost::container::static_vector<Stretch, 3> stretches;
    const int64_t head = std::min(count, (side - first % side) % side);
    const int64_t whole = (count - head) / side;
    const int64_t tail = count - head - whole * side;
    if (head > 0) stretches.push_back({first, head, 1});
    if (whole > 0) stretches.push_back({first + head, side, whole});
    if (tail > 0) stretches.push_back({first + count - tail, tail, 1});
    return stretches;
}

}  // namespace

uint64_t Tile::declared_bytes() const {
    const bool counts_nibbles = type == Type::PackedF4E2M1 || type == Type::PackedF4E1M2;
    return static_cast<uint64_t>(int64_t{rows} * cols * element_bytes()) / (counts_nibbles ? 2 : 1);
}

int64_t Tile::fractal_rows() const {
    if (!is_fractal()) return 1;
    return fractal_order == abi::Order::RowMajor ? kFractalSide : fractal_depth(*this);
}

int64_t Tile::fractal_cols() const {
    if (!is_fractal()) return 1;
    return fractal_order == abi::Order::RowMajor ? fractal_depth(*this) : kFractalSide;
}

uint64_t Tile::address_of(int64_t row, int64_t col) const {
    if (!is_fractal()) {
        const int64_t element = is_row_major() ? row * cols + col : col * rows + row;
        return address + static_cast<uint64_t>(element * element_bytes());
    }
    const int64_t height = fractal_rows();
    const int64_t width = fractal_cols();
    const int64_t corner = is_row_major() ? (row / height) * height * cols + (col / width) * height * width
                                          : (col / width) * width * rows + (row / height) * height * width;
    const int64_t inside = fractal_order == abi::Order::RowMajor ? (row % height) * width + col % width
                                                                 : (col % width) * height + row % height;
    return address + static_cast<uint64_t>((corner + inside) * element_bytes());
}

Regions Tile::block(int64_t first_row, int64_t first_col, int64_t row_count, int64_t col_count) const {
    Regions regions;
    if (row_count <= 0 || col_count <= 0) return regions;
    const int64_t height = fractal_rows();
    const int64_t width = fractal_cols();
    const auto step = [this](int64_t row, int64_t col) {
        return static_cast<int64_t>(address_of(row, col) - address);
    };
    for (const Stretch& down : split_at_fractals(first_row, row_count, height)) {
        for (const Stretch& across : split_at_fractals(first_col, col_count, width)) {
            regions.push_back(Region(space, address_of(down.first, across.first), size_of(type))
                                  .repeated(across.length, step(0, 1))
                                  .repeated(down.length, step(1, 0))
                                  .repeated(across.fractals, step(0, width))
                                  .repeated(down.fractals, step(height, 0)));
        }
    }
    return regions;
}

}  // namespace aicsim::isa
