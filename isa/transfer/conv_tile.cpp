#include "isa/transfer/conv_tile.hpp"

#include "isa/transfer/rejection.hpp"

namespace aicsim::isa {

int64_t ConvTile::elements() const {
    int64_t total = 1;
    for (int axis = 0; axis < rank; ++axis) total *= shape[axis];
    return total;
}

ConvTile conv_tile(const Call& call, size_t index) {
    constexpr double kMostConvElements = INT32_MAX;
    const ConvTile tile{call.object<abi::ConvTile>(index), static_cast<int>(index)};
    double elements = 1;
    for (int axis = 0; axis < tile.rank; ++axis) {
        elements *= static_cast<double>(std::max<int64_t>(tile.shape[axis], 1));
        require(tile.shape[axis] >= 0 && elements <= kMostConvElements,
                "cannot take the size {} in the shape of ${}", tile.shape[axis], index);
    }
    return tile;
}

Tile filter_matrix(const ConvTile& filter) {
    require(filter.is_filter(), "moves a ConvTile only if it is FRACTAL_Z; TIMG2COL moves a feature map");
    // Either [C1 * H * W, N / 16, 16, C0] or [C1, H, W, N, C0].
    const int64_t channels = filter.rank == 4 ? filter.shape[1] * filter.shape[2] : filter.shape[3];
    const int64_t blocks =
        filter.rank == 4 ? filter.shape[0] : filter.shape[0] * filter.shape[1] * filter.shape[2];
    Tile matrix = filter.buffer();
    matrix.order = abi::Order::RowMajor;
    matrix.fractal_order = abi::Order::ColMajor;
    matrix.fractal_bytes = kFractalBytes;
    matrix.rows = matrix.valid_rows = static_cast<int32_t>(blocks * block_elements(matrix.type));
    matrix.cols = matrix.valid_cols = static_cast<int32_t>(channels);
    return matrix;
}

}  // namespace aicsim::isa
