// TLOAD from GM to L1.
#include "isa/transfer/blocking.hpp"
#include "isa/transfer/bursts.hpp"
#include "isa/transfer/layout.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/transfer/routes.hpp"

namespace aicsim::isa {
namespace {

constexpr int64_t kMostLines = 16384;
constexpr int64_t kLargestStrideWithGaps = 65535;

void load_unchanged(const Call& call, const Tile& tile, const Tensor& tensor) {
    const Bursts bursts = bursts_between(call, tile, tensor);
    if (!call.target().moves_by_strides) require_whole_blocks(bursts, tensor);
    Transfer transfer(tile, tensor);
    transfer.copy(bursts.runs);
    transfer.fill(bursts.runs.tails(), pad_bits(tile));
    transfer.set_issues(bursts.issues);
    transfer.emit(call, Pipe::Mte2);
}

void require_matrix(const Tensor& tensor) {
    require(tensor.shape[0] <= 1 && tensor.shape[1] <= 1 && tensor.shape[2] <= 1,
            "changes the layout of a matrix only, so the first three dimensions of $1 must be 1");
}

void load_blocks(const Call& call, const Tile& tile, const Tensor& tensor, const Blocking& blocking) {
    Transfer transfer(tile, tensor);
    blocking.copy_and_pad(transfer);
    transfer.emit(call, Pipe::Mte2);
}

// ND to NZ, or DN to ZN: the lines are contiguous on both sides.
void load_lines(const Call& call, const Tile& tile, const Tensor& tensor) {
    require_matrix(tensor);
    const bool by_rows = layout_of(tensor) == pto::Layout::ND;
    const int64_t count = tensor.shape[by_rows ? 3 : 4];
    const int64_t stride = tensor.stride[by_rows ? 3 : 4];
    int64_t length = by_rows ? tile.valid_cols : tile.valid_rows;
    if (!call.target().moves_by_strides) {
        length = tensor.shape[by_rows ? 4 : 3];
        require(count <= 1 || (stride >= 0 && stride <= kLargestStrideWithGaps),
                "keeps the stride in 16 bits when it changes the layout, but that of $1 is {}", stride);
    }
    require(count <= kMostLines, "moves at most {} lines, but $1 has {}", kMostLines, count);
    load_blocks(call, tile, tensor,
                {.length = bytes_of(tile.type, length),
                 .block_step = (by_rows ? tile.rows : tile.cols) * kBlock,
                 .lines = {{count, kBlock, bytes_of(tile.type, stride)}}});
}

void load_dn_to_nz(const Call& call, const Tile& tile, const Tensor& tensor) {
    require_matrix(tensor);
    require(!is_fp4(tile.type), "cannot transpose {} elements", name(tile.type));
    load_blocks(call, tile, tensor,
                {.element_bytes = tile.element_bytes(),
                 .length = tile.valid_cols,
                 .element_step = bytes_of(tile.type, tensor.stride[4]),
                 .block_step = tile.rows * kBlock,
                 .lines = {{tensor.shape[3], kBlock, tile.element_bytes()}}});
}

}  // namespace

void load_to_mat(const Call& call, const Tile& tile, const Tensor& tensor) {
    const TileLayout to = layout_of(tile);
    const pto::Layout from = layout_of(tensor);
    const Architecture& target = call.target();
    if (target.has_microscaling && (to == TileLayout::Zz || to == TileLayout::Nn))
        return load_scales(call, tile, tensor);
    if (target.cluster_shares_memories && is_left_to_the_cube(call)) return;
    if (have_same_layout(tile, tensor)) {
        // a2a3 takes a single line through the converter, which frees its length from the 32-byte grid.
        const bool is_line = !tile.is_fractal() && (tile.is_row_major() ? tile.rows : tile.cols) == 1;
        return is_line && !target.moves_by_strides ? load_lines(call, tile, tensor)
                                                   : load_unchanged(call, tile, tensor);
    }
    require(tile.element_bytes() <= 4, "cannot change the layout of {} elements", name(tile.type));
    require(tile.fractal_bytes == kFractalBytes, "changes the layout only to fractals of 512 bytes");
    if ((from == pto::Layout::ND && to == TileLayout::Nz) ||
        (from == pto::Layout::DN && to == TileLayout::Zn)) {
        return load_lines(call, tile, tensor);
    }
    require(target.load_converts_layouts && from == pto::Layout::DN && to == TileLayout::Nz,
            "cannot load the {} tensor $1 into the {} Mat tile $0", name(from), name(to));
    load_dn_to_nz(call, tile, tensor);
}

}  // namespace aicsim::isa
