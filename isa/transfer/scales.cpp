// a5's MX scales on their way from GM through L1 to the scale buffers. A fractal holds the two scales of 64
// steps of k for each of 16 rows of A or columns of B.
#include "isa/transfer/blocking.hpp"
#include "isa/transfer/layout.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/transfer/routes.hpp"
#include "isa/vector/checks.hpp"

namespace aicsim::isa {
namespace {

constexpr int64_t kPair = 2;

// A scale tile seen along k, whichever factor it belongs to.
struct Extents {
    int64_t outer, depth, valid_outer, valid_depth;
};

Extents extents_of(const Tile& tile) {
    if (tile.is_row_major()) return {tile.rows, tile.cols, tile.valid_rows, tile.valid_cols};
    return {tile.cols, tile.rows, tile.valid_cols, tile.valid_rows};
}

void copy_fractals(Transfer& transfer, const Extents& tile, const Tensor& tensor) {
    const auto& shape = tensor.shape;
    transfer.copy({.bytes = kFractalRows * shape[2] * shape[4],
                   .loops = {{shape[1], kFractalRows * tile.depth, tensor.stride[1]},
                             {shape[0], shape[1] * shape[3] * tile.depth, tensor.stride[0]}}});
    transfer.set_issues(shape[0]);
}

void copy_pairs(Transfer& transfer, const Extents& tile, int64_t outer_step, int64_t pair_step) {
    Blocking{.element_bytes = kPair,
             .length = tile.valid_outer,
             .element_step = outer_step,
             .block_step = kFractalRows * tile.depth,
             .lines = {{tile.valid_depth / kPair, kBlock, pair_step}}}
        .copy_and_pad(transfer);
}

}  // namespace

void load_scales(const Call& call, const Tile& tile, const Tensor& tensor) {
    using pto::Layout;
    require(tile.type == Type::F8E8M0 && tile.fractal_bytes == kBlock,
            "loads a {} tile only with float8_e8m0 scales in fractals of 32 bytes", name(layout_of(tile)));
    const Layout layout = layout_of(tensor);
    const bool of_left = tile.is_row_major();
    const Extents extents = extents_of(tile);
    Transfer transfer(tile, tensor);
    if (of_left && tile.rows == 1) {
        const Runs row{.bytes = tile.valid_cols};
        transfer.copy(row);
        transfer.fill(row.tails(), 0);
    } else if (layout == (of_left ? Layout::MX_A_ZZ : Layout::MX_B_NN)) {
        copy_fractals(transfer, extents, tensor);
    } else if (layout == (of_left ? Layout::MX_A_ND : Layout::MX_B_DN)) {
        copy_pairs(transfer, extents, tensor.stride[2], kPair);
    } else {
        require(layout == (of_left ? Layout::MX_A_DN : Layout::MX_B_ND) && tensor.stride[3] != 0,
                "cannot load the {} tensor $1 into the {} scale tile $0", name(layout),
                name(layout_of(tile)));
        copy_pairs(transfer, extents, kPair, tensor.stride[2] / tensor.stride[3] * kPair);
    }
    transfer.emit(call, Pipe::Mte2);
}

void move_mat_to_scales(const Call& call, const TileMove& move) {
    const bool of_left = move.to.space == Space::ScaleA;
    const TileLayout layout = of_left ? TileLayout::Zz : TileLayout::Nn;
    require(call.target().has_microscaling, "has no scale buffers to move to");
    require(layout_of(move.to) == layout && layout_of(move.from) == layout, "needs $0 and $1 to be {} tiles",
            name(layout));
    require_same_type(call, move.to, move.from);

    const Extents to = extents_of(move.to);
    const int64_t from_pitch = kFractalRows * extents_of(move.from).depth;
    const int64_t outer = of_left ? move.row : move.col;
    const int64_t depth = of_left ? move.col : move.row;
    Runs runs{.from = outer / kFractalRows * from_pitch + depth / kPair * kBlock};
    if (of_left && to.outer == 1) {
        runs.bytes = round_up(to.valid_depth, kBlock);
    } else {
        const bool compact = compact_mode(move.to) == pto::CompactMode::Normal;
        runs.bytes = (compact ? to.valid_depth : to.depth) / kPair * kBlock;
        const int64_t count = compact ? divide_up(to.valid_outer, kFractalRows) : to.outer / kFractalRows;
        runs.loops = {{count, runs.bytes, from_pitch}};
    }
    Transfer transfer(move.to, move.from);
    transfer.copy(runs);
    transfer.emit(call, Pipe::Mte1);
}

}  // namespace aicsim::isa
