// The intrinsics that bring the cube's operands from L1.
#include "aicsim/conv_record.hpp"
#include "isa/intrinsics/arguments.hpp"
#include "isa/transfer/img2col_registers.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/transfer/routes.hpp"
#include "isa/transfer/transfer.hpp"
#include "isa/vector/views.hpp"

namespace aicsim::isa {
namespace {

void emit_load(const Call& call, Space to, const Runs& runs, bool by_img2col = false) {
    Transfer transfer(pointee(call, 0, to), pointee(call, 1, Space::L1));
    transfer.copy(runs);
    if (by_img2col) transfer.set_changes_layout();
    transfer.emit(call, Pipe::Mte1);
}

int64_t element_bytes(const Call& call) {
    return static_cast<int64_t>(size_of(pointee(call, 1, Space::L1).type));
}

// (dst, src, first fractal, repeats, src's stride, dst's gap, stream, transpose, direction)
template <Space kTo>
void load_fractals(Call& call) {
    expect_operands(call, 9);
    if (field(call, 8, 1) != 0) call.unsupported("with falling addresses");
    const Loop repeats{field(call, 3, 8), (1 + field(call, 5, 16)) * kFractalBytes,
                       field(call, 4, 16) * kFractalBytes};
    const int64_t first = field(call, 2, 16) * kFractalBytes;
    if (field(call, 7, 1) == 0) return emit_load(call, kTo, {0, first, kFractalBytes, {repeats}});
    require(element_bytes(call) == 2, "transposes only 16-bit elements");
    emit_load(call, kTo, {0, first, 2, {{kFractalRows, 2, kBlock}, {kFractalRows, kBlock, 2}, repeats}});
}

// (dst, src, first fractal, repeats, src's stride, dst's gap, stream, direction)
template <Space kTo>
void load_fractals_from_gm(Call& call) {
    expect_operands(call, 8);
    if (field(call, 7, 1) != 0) call.unsupported("with falling addresses");
    Transfer transfer(pointee(call, 0, kTo), pointee(call, 1, Space::Gm));
    transfer.copy({0,
                   field(call, 2, 16) * kFractalBytes,
                   kFractalBytes,
                   {{field(call, 3, 8), (1 + field(call, 5, 16)) * kFractalBytes,
                     field(call, 4, 16) * kFractalBytes}}});
    transfer.emit(call, Pipe::Mte2);
}

// (dst, src, first square, repeats, src's stride, dst's gap, direction, the gap inside a square). A square of
// 8-bit elements is two fractals high, and one of 32-bit elements two wide.
template <Space kTo>
void load_squares_transposed(Call& call) {
    expect_operands(call, 8);
    if (field(call, 6, 1) != 0) call.unsupported("with falling addresses");
    const int64_t size = element_bytes(call);
    const int64_t square = (size == 2 ? 1 : 2) * kFractalBytes;
    const int64_t second = (1 + field(call, 7, 16)) * kFractalBytes;
    const int64_t per_block = kBlock / size;
    Loops loops{{per_block, size, kBlock}, {std::min(per_block, kFractalRows), kBlock, size}};
    if (size == 1) loops.push_back({2, second, kFractalRows});
    if (size == 4) {
        loops.push_back({2, kFractalBytes / 2, kFractalBytes});
        loops.push_back({2, second, kFractalBytes / 2});
    }
    loops.push_back(
        {field(call, 3, 8), (1 + field(call, 5, 16)) * kFractalBytes, field(call, 4, 16) * square});
    emit_load(call, kTo, {0, field(call, 2, 16) * square, size, loops});
}

// (dst, src, first row, first column, rows, columns, src's pitch, dst's pitch), in blocks.
template <Space kTo>
void load_scale_blocks(Call& call) {
    expect_operands(call, 8);
    const int64_t pitch = field(call, 6, 16) * kBlock;
    emit_load(call, kTo,
              {0,
               field(call, 2, 16) * pitch + field(call, 3, 16) * kBlock,
               field(call, 5, 8) * kBlock,
               {{field(call, 4, 8), field(call, 7, 16) * kBlock, pitch}}});
}

// (dst, src, widen halves, bursts, length in 64 bytes, two gaps)
void load_bias(Call& call) {
    expect_operands(call, 7);
    if (field(call, 3, 12) != 1) call.unsupported("with several bursts");
    const Type from = field(call, 2, 1) != 0 ? Type::F16 : Type::F32;
    const int64_t count = field(call, 4, 16) * 2 * kBlock / static_cast<int64_t>(size_of(from));
    const auto row = [&](size_t operand, Space space, Type type) {
        return run_view(tile_at(with_type(pointee(call, operand, space), type)), count);
    };
    move_mat_to_bias(call, {TileMove::Kind::Whole, row(0, Space::Bias, Type::F32), row(1, Space::L1, from)});
}

Img2ColRegisters& img2col_registers(const Call& call) {
    return call.core().state<Img2ColRegisters>();
}

template <size_t kSet>
void set_feature_map(Call& call) {
    const auto word = static_cast<uint64_t>(call.integer(0));
    img2col_registers(call).maps[kSet] = {bit_field(word, 16, 16), bit_field(word, 0, 16),
                                          bit_field(word, 32, 8),  bit_field(word, 40, 8),
                                          bit_field(word, 48, 8),  bit_field(word, 56, 8)};
}

// The operands of img2colv2_cbuf_to_ca and _cb after their two pointers.
enum Unfold : size_t {
    kColumns = 2,
    kPixels,
    kFirstColumn,
    kFirstPixel,
    kStrideW,
    kStrideH,
    kFilterW,
    kFilterH,
    kDilationW,
    kDilationH,
    kFilterWHigh,
    kFilterHHigh,
    kTranspose,
    kMapSet,
    kChannels,
    kUnfoldOperands
};

abi::ConvTile feature_map_of(const Call& call, int64_t per_element = 1) {
    const auto byte = [&](size_t operand) { return static_cast<uint8_t>(field(call, operand, 8)); };
    return {.tile = tile_at(pointee(call, 1, Space::L1)),
            .layout = static_cast<uint8_t>(pto::Layout::NC1HWC0),
            .rank = 5,
            .filter_h = static_cast<uint16_t>(byte(kFilterH) | byte(kFilterHHigh) << 8),
            .filter_w = static_cast<uint16_t>(byte(kFilterW) | byte(kFilterWHigh) << 8),
            .dilation_h = byte(kDilationH),
            .dilation_w = byte(kDilationW),
            .stride_h = byte(kStrideH),
            .stride_w = byte(kStrideW),
            .channel_size = static_cast<uint16_t>(field(call, kChannels, 16) / per_element)};
}

// With a 1 by 1 filter the map is a matrix of fractals, which is how the library transposes one.
void unfold_transposed(const Call& call, Space to) {
    const abi::ConvTile filter = feature_map_of(call);
    const auto& map = img2col_registers(call).maps.at(field(call, kMapSet, 1));
    const int64_t size = element_bytes(call);
    const int64_t pixels = field(call, kPixels, 16);
    // Padding below the map matters only where it is reached.
    const bool pads = map.left + map.right + map.top > 0 ||
                      (map.bottom > 0 && field(call, kFirstPixel, 16) + pixels > map.height * map.width);
    const bool is_plain = filter.filter_h * filter.filter_w * filter.stride_h * filter.stride_w == 1 && !pads;
    if (!is_plain || size == 1) call.unsupported("transposing anything but a plain matrix of 16 or 32 bits");
    if (img2col_registers(call).repeats[0].times != 1) call.unsupported("with repeats");
    if (img2col_registers(call).l1_boundary != 0) call.unsupported("transposing with a boundary in L1");

    const int64_t per_block = kBlock / size;
    const int64_t column_step = map.height * map.width * kBlock;
    const int64_t depth = divide_up(pixels, per_block);
    const int64_t lines = divide_up(field(call, kColumns, 16), kFractalRows);
    const bool is_left = to == Space::L0A;
    const int64_t first =
        field(call, kFirstColumn, 16) / per_block * column_step + field(call, kFirstPixel, 16) * kBlock;
    emit_load(call, to,
              {0,
               first,
               size,
               {{per_block, size, kBlock},
                {per_block, kBlock, size},
                {kFractalRows / per_block, per_block * kBlock, column_step},
                {depth, is_left ? kFractalBytes : lines * kFractalBytes, per_block * kBlock},
                {lines, is_left ? round_up(pixels, kFractalRows) / per_block * kFractalBytes : kFractalBytes,
                 kFractalRows / per_block * column_step}}},
              true);
}

// What goes to L0B is always transposed. Elements of 4 bits move as bytes, two to each.
template <Space kTo, int64_t kPerElement = 1>
void unfold(Call& call) {
    expect_operands(call, kUnfoldOperands);
    if (kTo == Space::L0B || field(call, kTranspose, 1) != 0) return unfold_transposed(call, kTo);
    const int64_t columns = divide_up(field(call, kColumns, 16), kPerElement);
    Tile to = view(tile_at(pointee(call, 0, kTo)), field(call, kPixels, 16), columns, columns);
    to.rows = to.valid_rows;
    abi::ConvTile from = feature_map_of(call, kPerElement);
    const auto whole = [&](size_t operand, int64_t divisor) {
        return abi::Operand{.kind = abi::Operand::Kind::Scalar,
                            .type = Type::I64,
                            .bits = static_cast<uint64_t>(field(call, operand, 16) / divisor)};
    };
    const auto set = field(call, kMapSet, 1) == 0 ? pto::SetFmatrixMode::FMATRIX_A_MANUAL
                                                  : pto::SetFmatrixMode::FMATRIX_B_MANUAL;
    call.lower_as(
        "TIMG2COL",
        std::array{as_operand(to),
                   abi::Operand{.kind = abi::Operand::Kind::Object, .label = "ConvTile", .object = &from},
                   whole(kFirstPixel, 1), whole(kFirstColumn, kPerElement), as_option(set)});
}

const Registration kRegistered{
    on_a2a3("load_cbuf_to_ca", rejecting<load_fractals<Space::L0A>>),
    on_a2a3("load_cbuf_to_cb", rejecting<load_fractals<Space::L0B>>),
    on_a2a3("load_gm_to_ca", rejecting<load_fractals_from_gm<Space::L0A>>),
    on_a2a3("load_gm_to_cb", rejecting<load_fractals_from_gm<Space::L0B>>),
    on_a2a3("load_gm_to_cbuf", rejecting<load_fractals_from_gm<Space::L1>>),
    on_a2a3("load_cbuf_to_ca_s4", rejecting<load_fractals<Space::L0A>>),
    on_a2a3("load_cbuf_to_cb_s4", rejecting<load_fractals<Space::L0B>>),
    on_a2a3("load_cbuf_to_ca_transpose", load_squares_transposed<Space::L0A>),
    on_a2a3("load_cbuf_to_cb_transpose", load_squares_transposed<Space::L0B>),
    on_a2a3("img2colv2_cbuf_to_ca", unfold<Space::L0A>),
    on_a2a3("img2colv2_cbuf_to_cb", unfold<Space::L0B>),
    on_a2a3("img2colv2_cbuf_to_ca_s4", unfold<Space::L0A, 2>),
    on_a2a3(
        "set_l1_3d_size", [](Call& call) { img2col_registers(call).l1_boundary = field(call, 0, 32); },
        Lowering::Kind::Query),
    on_a2a3("copy_cbuf_to_bt", rejecting<load_bias>),
    on_a2a3("set_fmatrix", set_feature_map<0>, Lowering::Kind::Query),
    on_a2a3("set_fmatrix_b", set_feature_map<1>, Lowering::Kind::Query),
    on_a2a3(
        "set_l3d_rpt",
        [](Call& call) { img2col_registers(call).repeats[0].times = field(call, 0, 24) >> 16; },
        Lowering::Kind::Query),
    on_a2a3(
        "set_padding", [](Call& call) { img2col_registers(call).pad_bits[0] = field(call, 0, 32); },
        Lowering::Kind::Query),
    on_a5("load_cbuf_to_ca_mx", load_scale_blocks<Space::ScaleA>),
    on_a5("load_cbuf_to_cb_mx", load_scale_blocks<Space::ScaleB>),
};

}  // namespace
}  // namespace aicsim::isa
