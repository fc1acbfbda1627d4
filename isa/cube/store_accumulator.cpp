// TSTORE from L0C to GM.
#include "isa/cube/fixpipe.hpp"
#include "isa/transfer/layout.hpp"
#include "isa/transfer/rejection.hpp"

namespace aicsim::isa {
namespace {

using pto::Layout;

constexpr int64_t kMostColumns = 4095;
constexpr int64_t kMostMatrices = 65535;

// Fractals of float can be split into halves of 8 columns.
Arrangement fractal_columns(const Tensor& tensor, int64_t group, int64_t rows) {
    const int64_t usual = size_of(tensor.type) == 1 ? kBlock : kFractalRows;
    require(group == usual || (tensor.type == Type::F32 && group == block_elements(Type::F32)),
            "writes {} in fractals of {} columns, but those of $0 have {}", name(tensor.type), usual, group);
    return Arrangement::by_fractals(tensor.type, group, bytes_of(tensor.type, rows * group));
}

int64_t pixels_between_channels(const Tensor& tensor, int channel_axis) {
    const int64_t pixel = tensor.stride[channel_axis + 2];
    require(pixel > 0, "cannot take the stride {} between the pixels of $0", pixel);
    return tensor.shape[0] * tensor.stride[channel_axis] / pixel;
}

Arrangement arrangement_of(Arch arch, const Tensor& tensor) {
    const Layout layout = layout_of(tensor);
    const Type type = tensor.type;
    if (layout == Layout::ND) return Arrangement::by_rows(type, tensor.stride[3]);
    if (layout == Layout::NZ)
        return fractal_columns(tensor, tensor.shape[4], tensor.shape[2] * tensor.shape[3]);
    if (architecture_of(arch).fixpipe_arranges_freely) {
        if (layout == Layout::NHWC) return Arrangement::by_rows(type, tensor.stride[3]);
        if (layout == Layout::NCHW) return Arrangement::by_columns(type, tensor.stride[2]);
        if (layout == Layout::NCDHW) return Arrangement::by_columns(type, tensor.stride[1]);
    } else if (layout == Layout::NC1HWC0) {
        return fractal_columns(tensor, tensor.shape[4], pixels_between_channels(tensor, 1));
    } else if (layout == Layout::NDC1HWC0) {
        const int64_t group = type == Type::I32 ? kFractalRows : block_elements(type);
        return fractal_columns(tensor, group, pixels_between_channels(tensor, 2));
    }
    throw Rejection(fmt::format("cannot store an Acc tile to the {} tensor $0", name(layout)));
}

void add_matrices(const Call& call, const Tensor& tensor, Drain& drain) {
    const int64_t width = tensor.shape[4];
    int64_t matrices = 1;
    if (layout_of(tensor) == Layout::NHWC) matrices = tensor.shape[0];
    if (layout_of(tensor) == Layout::ND && width != drain.cols && drain.rows > 0 && drain.cols > 0) {
        // The library divides the two widths to get the number of matrices.
        matrices = width > 0 ? drain.cols / width : 0;
        if (matrices > 1) call.unsupported("of an Acc tile that is several times as wide as the tensor");
        warn_of_misuse(call,
                       fmt::format("needs the {} valid columns of $1 to match the {} of $0; it stores {}",
                                   drain.cols, width, matrices == 0 ? "nothing" : "them all"),
                       "give the tile and the GlobalTensor the same shape");
    }
    require(matrices <= kMostMatrices, "stores at most {} matrices, but $0 has {}", kMostMatrices, matrices);
    for (int64_t i = 0; i < matrices; ++i) {
        drain.parts.push_back({Place(tensor).plus(bytes_of(tensor.type, i * tensor.stride[0])),
                               i * drain.offset_of(drain.pitch * width / kFractalRows, 0)});
    }
}

}  // namespace

void store_accumulator(const Call& call, const Tensor& tensor, const Tile& sums) {
    require_valid_shape(sums);
    require(sums.valid_cols <= kMostColumns, "stores at most {} columns, but $1 has {}", kMostColumns,
            sums.valid_cols);
    Drain drain = drain_of(call, sums, tensor.type, quantization_operand(call, 2));
    drain.rows = sums.valid_rows;
    drain.cols = sums.valid_cols;
    if (compact_mode(sums) == pto::CompactMode::Normal) drain.pitch = round_up(drain.rows, kFractalRows);
    drain.arrangement = arrangement_of(call.arch(), tensor);
    add_matrices(call, tensor, drain);
    drain.atomic = take_atomic_mode(call, tensor.type);
    drain.unit_flag = unit_flag_of(call, "STPhase");
    // A push takes another path through the library, which lacks this barrier.
    if (drain.table && call.target().fences_scaling_table && call.mnemonic() != "TPUSH")
        call.emit_hidden_barrier(Pipe::Fix);
    call.emit(drain.instruction());
}

}  // namespace aicsim::isa
