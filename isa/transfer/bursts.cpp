#include "isa/transfer/bursts.hpp"

#include "isa/transfer/layout.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/vector/checks.hpp"

namespace aicsim::isa {
namespace {

constexpr int64_t kMostBurstsWithGaps = 4095;
constexpr int64_t kLargestGap = 65535;
constexpr double kMostElements = 1e12;

// A line is a row of an ND tile or a column of a DN tile.
struct Lines {
    int64_t length;      // valid elements in each
    int64_t count;       // valid ones
    int64_t pitch;       // in the tile
    size_t length_axis;  // of the tensor
    size_t count_axis;
};

Lines lines_of(const Tile& tile) {
    if (tile.is_row_major()) return {tile.valid_cols, tile.valid_rows, tile.cols, 4, 3};
    return {tile.valid_rows, tile.valid_cols, tile.rows, 3, 4};
}

void warn_of_other_shape(const Call& call, const Tile& tile, const Tensor& tensor, std::string_view effect) {
    const auto& shape = tensor.shape;
    warn_of_misuse(
        call,
        fmt::format("needs the valid shape {} x {} of ${} to match the shape [{}, {}, {}, {}, {}] of "
                    "${}; {}",
                    tile.valid_rows, tile.valid_cols, tile.operand, shape[0], shape[1], shape[2], shape[3],
                    shape[4], tensor.operand, effect),
        "give the tile and the GlobalTensor the same shape");
}

Bursts line_bursts(const Call& call, const Tile& tile, const Tensor& tensor) {
    const Lines lines = lines_of(tile);
    const int64_t count = tensor.shape[lines.count_axis];
    int64_t stride = tensor.stride[lines.count_axis];
    // a2a3 is given the gap between bursts, which the library works out from the tensor alone.
    const int64_t gap = stride - tensor.shape[lines.length_axis];
    const bool by_gap = !call.target().moves_by_strides && count > 1;
    if (by_gap) stride = lines.length + gap;

    Bursts bursts{{.bytes = bytes_of(tile.type, lines.length)}};
    int64_t total = count;
    bursts.runs.loops.push_back({count, bytes_of(tile.type, lines.pitch), bytes_of(tile.type, stride)});
    for (const int axis : {2, 1, 0}) {
        bursts.runs.loops.push_back({tensor.shape[axis], bytes_of(tile.type, total * lines.pitch),
                                     bytes_of(tile.type, tensor.stride[axis])});
        total *= tensor.shape[axis];
        if (!call.target().moves_by_strides || axis == 0) bursts.issues *= tensor.shape[axis];
    }
    if (bursts.runs.empty()) return bursts;

    if (by_gap && lines.length != tensor.shape[lines.length_axis]) {
        warn_of_other_shape(call, tile, tensor, "the difference shifts each burst in GM");
    } else if (total != lines.count) {
        warn_of_other_shape(call, tile, tensor,
                            fmt::format("it moves {} bursts, not {}", total, lines.count));
    } else if (by_gap && gap < 0) {
        warn_of_misuse(call,
                       fmt::format("cannot encode the stride {} of ${}, which is less than the {} elements "
                                   "of a burst",
                                   stride, tensor.operand, lines.length));
    }
    return bursts;
}

// One burst for each column of fractals.
Bursts fractal_bursts(const Call& call, const Tile& tile, const Tensor& tensor) {
    const auto& shape = tensor.shape;
    const bool wide_accumulator =
        call.target().fixpipe_arranges_freely && size_of(tile.type) == 4 && shape[4] == kFractalRows;
    require(shape[3] == kFractalRows && (shape[4] == block_elements(tile.type) || wide_accumulator),
            "needs the NZ tensor ${} to end in the dimensions [16, {}]", tensor.operand,
            block_elements(tile.type));
    Bursts bursts{{.bytes = tile.valid_rows * kBlock,
                   .loops = {{shape[1], tile.rows * kBlock, bytes_of(tile.type, tensor.stride[1])},
                             {shape[0], bytes_of(tile.type, tile.rows * shape[1] * shape[4]),
                              bytes_of(tile.type, tensor.stride[0])}}},
                  shape[0]};
    // Only the load to UB works its gap out from the tile.
    const bool gap_from_tensor =
        !call.target().moves_by_strides && !(tile.space == Space::Ub && call.is_tile(0));
    const int64_t missing_rows = shape[2] * shape[3] - tile.valid_rows;
    if (gap_from_tensor && missing_rows != 0 && shape[1] > 1 && !bursts.runs.empty()) {
        bursts.runs.loops.front().from_step -= missing_rows * kBlock;
        warn_of_other_shape(call, tile, tensor, "the difference shifts each burst in GM");
    }
    return bursts;
}

}  // namespace

Bursts bursts_between(const Call& call, const Tile& tile, const Tensor& tensor) {
    Bursts bursts = tile.is_fractal() ? fractal_bursts(call, tile, tensor) : line_bursts(call, tile, tensor);
    const int64_t count = bursts.runs.loops.front().count;
    require(call.target().moves_by_strides || count <= kMostBurstsWithGaps || bursts.runs.empty(),
            "moves at most {} bursts, but ${} asks for {}", kMostBurstsWithGaps, tensor.operand, count);
    return bursts;
}

void require_whole_blocks(const Bursts& bursts, const Tensor& tensor) {
    if (bursts.runs.empty()) return;
    const int64_t length = bursts.runs.bytes;
    require(length % kBlock == 0,
            "moves whole blocks of 32 bytes between L1 and GM, but a burst of ${} has {}", tensor.operand,
            length);
    const Loop& loop = bursts.runs.loops.front();
    const int64_t gap = loop.from_step - length;
    require(loop.count == 1 || (gap % kBlock == 0 && gap / kBlock <= kLargestGap),
            "skips up to {} whole blocks of 32 bytes between bursts, but the stride of ${} leaves {} bytes",
            kLargestGap, tensor.operand, gap);
}

void check_inner_strides(const Call& call, const Tile& tile, const Tensor& tensor) {
    const pto::Layout layout = layout_of(tensor);
    if (tile.is_empty() || (layout != pto::Layout::ND && layout != pto::Layout::DN)) return;
    // A single row or column goes by the tile's layout, and not by the tensor's.
    const bool by_tile = !tile.is_fractal() && (tile.rows == 1 || tile.cols == 1);
    const bool along_rows = by_tile ? tile.is_row_major() : layout == pto::Layout::ND;
    const size_t axis = along_rows ? 4 : 3;
    const int64_t stride = tensor.stride[axis];
    if (stride == 1 || tensor.shape[axis] < 2 || (along_rows ? tile.valid_cols : tile.valid_rows) < 2) return;
    call.object_to(
        rule::kInvalidInstruction,
        fmt::format("`{}` takes the elements of a {} of ${} to be adjacent in GM, but ${} declares a "
                    "pitch of {} between them",
                    call.mnemonic(), along_rows ? "row" : "column", tile.operand, tensor.operand, stride),
        along_rows ? "move whole rows, and pick out the elements in UB"
                   : "use a row-major tile with one valid column, which moves each row on its own",
        // The tensor's own layout says that they are adjacent, and working kernels then leave the strides
        // loose.
        have_same_layout(tile, tensor) && by_tile ? Severity::Warning : Severity::Error);
}

bool have_same_layout(const Tile& tile, const Tensor& tensor) {
    const TileLayout layout = layout_of(tile);
    return (layout == TileLayout::Nd && layout_of(tensor) == pto::Layout::ND) ||
           (layout == TileLayout::Dn && layout_of(tensor) == pto::Layout::DN) ||
           (layout == TileLayout::Nz && layout_of(tensor) == pto::Layout::NZ);
}

void require_movable(const Call& call, const Tile& tile, const Tensor& tensor) {
    constexpr TypeSet kEverywhere = types::kFloats | types::kIntegers;
    if (!call.target().has_narrow_floats) require_type(call, tile, {.a2a3 = kEverywhere});
    require(size_of(tile.type) == size_of(tensor.type),
            "cannot convert between the {} of ${} and the {} of ${}", name(tile.type), tile.operand,
            name(tensor.type), tensor.operand);
    require_valid_shape(tile);
    double elements = 1;
    for (const int64_t size : tensor.shape) {
        require(size >= 0, "cannot take the negative size {} in the shape of ${}", size, tensor.operand);
        elements *= static_cast<double>(std::max<int64_t>(size, 1));
    }
    require(elements <= kMostElements, "cannot move as many elements as the shape of ${} holds",
            tensor.operand);
}

}  // namespace aicsim::isa
