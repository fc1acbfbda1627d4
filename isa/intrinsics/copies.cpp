// The intrinsics that copy bursts of bytes or fill L1, L0A and L0B.
#include "isa/intrinsics/arguments.hpp"
#include "isa/numbers/values.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/transfer/transfer.hpp"

namespace aicsim::isa {
namespace {

struct PadRegister {
    uint64_t bits = 0;
};

void emit_copy(const Call& call, Pipe pipe, const Place& to, const Place& from, const Runs& runs) {
    Transfer transfer(to, from);
    if (to.space == Space::Gm) transfer.set_atomic(take_atomic_mode(call, to.type));
    transfer.copy(runs);
    transfer.emit(call, pipe);
}

// The operands from `first` on are the bursts, their length, the source's gap and the destination's.
Runs bursts_in_units(const Call& call, size_t first, int64_t unit, int64_t from_gap_unit = kBlock) {
    const int64_t bytes = field(call, first + 1, 16) * unit;
    const Loop bursts{field(call, first, 12), bytes + field(call, first + 3, 16) * unit,
                      bytes + field(call, first + 2, 16) * from_gap_unit};
    return {.bytes = bytes, .loops = {bursts}};
}

template <Space kFrom, Space kTo, Pipe kPipe>
void copy_blocks(Call& call) {
    expect_operands(call, 7);
    emit_copy(call, kPipe, pointee(call, 0, kTo), pointee(call, 1, kFrom), bursts_in_units(call, 3, kBlock));
}

// a5 has dropped the stream id.
void copy_within_ub(Call& call) {
    const size_t first = call.operands().size() == 6 ? 2 : 3;
    expect_operands(call, first + 4);
    emit_copy(call, Pipe::V, pointee(call, 0, Space::Ub), pointee(call, 1, Space::Ub),
              bursts_in_units(call, first, kBlock));
}

void copy_gm_to_l1(Call& call) {
    expect_operands(call, 8);
    if (call.integer(7) != PAD_NONE) call.unsupported("with padding");
    emit_copy(call, Pipe::Mte2, pointee(call, 0, Space::L1), pointee(call, 1, Space::Gm),
              bursts_in_units(call, 3, kBlock));
}

void copy_l1_to_ub(Call& call) {
    expect_operands(call, 7);
    const Space ub = field(call, 2, 1) == 0 ? Space::Ub : Space::SecondUb;
    emit_copy(call, Pipe::Mte1, pointee(call, 0, ub), pointee(call, 1, Space::L1),
              bursts_in_units(call, 3, kBlock));
}

void copy_l1_to_scaling(Call& call) {
    expect_operands(call, 6);
    const int64_t unit = call.target().scaling_burst_bytes;
    emit_copy(call, Pipe::Fix, pointee(call, 0, Space::Scaling), pointee(call, 1, Space::L1),
              bursts_in_units(call, 2, unit));
}

// A load of bursts of any length, each widened to whole blocks.
struct PaddedLoad {
    Loop bursts;
    int64_t bytes = 0;
    int64_t left = 0;  // bytes of padding before the data
    int64_t padded_bytes = 0;
    bool has_pad_value = false;

    void emit(const Call& call, const Place& to, const Place& from) const {
        Transfer transfer(to, from);
        const Runs tail{.to = left + bytes, .bytes = padded_bytes - left - bytes, .loops = {bursts}};
        transfer.copy({.to = left, .bytes = bytes, .loops = {bursts}});
        if (bytes != 0 && has_pad_value) {
            const uint64_t bits = call.core().state<PadRegister>().bits;
            transfer.fill({.bytes = left, .loops = {bursts}}, bits);
            transfer.fill(tail, bits);
        } else if (bytes != 0) {
            transfer.fill_with_filler(tail);
        }
        transfer.emit(call, Pipe::Mte2);
    }
};

// Operands 3 to 6 are the bursts, their bytes, and the elements of padding on the left and on the right.
PaddedLoad padded_load(const Call& call, Type type) {
    const auto element = static_cast<int64_t>(size_of(type));
    const int64_t bytes = field(call, 4, 21);
    const int64_t left = field(call, 5, 8) * element;
    const int64_t right = field(call, 6, 8) * element;
    return {{.count = field(call, 3, 21)},
            bytes,
            left,
            round_up(left + bytes + right, kBlock),
            left + right != 0};
}

// The pointer's own type is kept where it fits, since invented GM is filled by it.
Place with_width(const Place& place, Type unit) {
    return size_of(place.type) == size_of(unit) ? place : with_type(place, unit);
}

template <Type kUnit>
void load_with_gaps(Call& call) {
    expect_operands(call, 9);
    PaddedLoad load = padded_load(call, kUnit);
    load.bursts.from_step = load.bytes + field(call, 7, 32);
    load.bursts.to_step = load.padded_bytes + field(call, 8, 32) * kBlock;
    load.emit(call, with_width(pointee(call, 0, Space::Ub), kUnit),
              with_width(pointee(call, 1, Space::Gm), kUnit));
}

template <Space kTo>
void load_with_strides(Call& call) {
    expect_operands(call, 11);
    const Place to = pointee(call, 0, kTo);
    const Place from = pointee(call, 1, Space::Gm);
    PaddedLoad load = padded_load(call, to.type);
    load.has_pad_value |= field(call, 7, 1) != 0;
    load.bursts.from_step = field(call, 9, 40);
    load.bursts.to_step = field(call, 10, 21);
    if (load.bursts.count > 1 && load.bursts.to_step % kBlock != 0)
        call.unsupported("with bursts packed end to end");
    load.emit(call, to, from);
}

void store_with_gaps(Call& call) {
    expect_operands(call, 9);
    if (call.integer(5) != 0 || call.integer(6) != 0) call.unsupported("with padding");
    const int64_t bytes = field(call, 4, 21);
    const Loop bursts{field(call, 3, 12), bytes + field(call, 8, 32),
                      round_up(bytes, kBlock) + field(call, 7, 32) * kBlock};
    emit_copy(call, Pipe::Mte3, pointee(call, 0, Space::Gm), pointee(call, 1, Space::Ub),
              {.bytes = bytes, .loops = {bursts}});
}

void store_with_strides(Call& call) {
    expect_operands(call, 8);
    const Loop bursts{field(call, 3, 21), field(call, 6, 40), field(call, 7, 21)};
    emit_copy(call, Pipe::Mte3, pointee(call, 0, Space::Gm), pointee(call, 1, Space::Ub),
              {.bytes = field(call, 4, 21), .loops = {bursts}});
}

// Row-major matrices become columns of 32-byte blocks; the last block of a row is filled up with zeros.
template <Type kUnit>
void load_into_fractals(Call& call) {
    expect_operands(call, 11);
    const auto element = static_cast<int64_t>(size_of(kUnit));
    const int64_t row_bytes = field(call, 5, 16) * element;
    const Loop matrices{field(call, 3, 12), field(call, 10, 16) * element, field(call, 6, 16) * element};
    const Loop rows{field(call, 4, 16), field(call, 9, 16) * kBlock, field(call, 7, 16) * element};
    const Loop blocks{row_bytes / kBlock, field(call, 8, 16) * kBlock, kBlock};
    const int64_t last = blocks.count * blocks.to_step;
    const int64_t rest = row_bytes % kBlock;

    Transfer transfer(with_width(pointee(call, 0, Space::L1), kUnit),
                      with_width(pointee(call, 1, Space::Gm), kUnit));
    transfer.copy({.bytes = kBlock, .loops = {blocks, rows, matrices}});
    if (rest != 0) {
        transfer.copy({.to = last, .from = row_bytes - rest, .bytes = rest, .loops = {rows, matrices}});
        transfer.fill({.to = last + rest, .bytes = kBlock - rest, .loops = {rows, matrices}}, 0);
    }
    transfer.set_changes_layout();
    transfer.emit(call, Pipe::Mte2);
}

// The configuration holds the repeats, the blocks in each and the gap between them.
template <Space kTo>
void fill_matrix(Call& call) {
    constexpr int64_t kUnit = kTo == Space::L1 ? kBlock : kFractalBytes;
    expect_operands(call, 3);
    Place to = pointee(call, 0, kTo);
    const abi::Operand& value = call.scalar(2);
    if (size_of(to.type) < 2 || is_float(value.type))
        to.type = size_of(value.type) == 2 ? Type::U16 : Type::U32;
    require(size_of(to.type) <= 4 && value.type != Type::F64, "fills with elements of 16 or 32 bits");
    const auto configuration = static_cast<uint64_t>(call.integer(1));
    const int64_t bytes = bit_field(configuration, 16, 15) * kUnit;
    const Loop repeats{bit_field(configuration, 0, 15), bytes + bit_field(configuration, 32, 15) * kUnit};
    Transfer transfer(to);
    transfer.fill({.bytes = bytes, .loops = {repeats}}, value.bits);
    transfer.emit(call, kTo == Space::L1 ? Pipe::Mte2 : Pipe::Mte1);
}

void set_pad_value(Call& call) {
    expect_operands(call, 1);
    call.core().state<PadRegister>().bits = call.scalar(0).bits;
}

const Registration kRegistered{
    {"copy_gm_to_ubuf", copy_blocks<Space::Gm, Space::Ub, Pipe::Mte2>},
    {"copy_ubuf_to_gm", copy_blocks<Space::Ub, Space::Gm, Pipe::Mte3>},
    {"copy_ubuf_to_ubuf", copy_within_ub},
    {"copy_gm_to_cbuf", copy_gm_to_l1},
    {"copy_cbuf_to_fbuf", copy_l1_to_scaling},
    on_a2a3("copy_cbuf_to_gm", copy_blocks<Space::L1, Space::Gm, Pipe::Mte3>),
    on_a2a3("copy_gm_to_ubuf_align_b8", load_with_gaps<Type::U8>),
    on_a2a3("copy_gm_to_ubuf_align_b16", load_with_gaps<Type::U16>),
    on_a2a3("copy_gm_to_ubuf_align_b32", load_with_gaps<Type::U32>),
    on_a2a3("copy_ubuf_to_gm_align_b8", store_with_gaps),
    on_a2a3("copy_ubuf_to_gm_align_b16", store_with_gaps),
    on_a2a3("copy_ubuf_to_gm_align_b32", store_with_gaps),
    on_a2a3("copy_gm_to_cbuf_multi_nd2nz_b8", load_into_fractals<Type::U8>),
    on_a2a3("copy_gm_to_cbuf_multi_nd2nz_b16", load_into_fractals<Type::U16>),
    on_a2a3("copy_gm_to_cbuf_multi_nd2nz_b32s", load_into_fractals<Type::U32>),
    on_a5("copy_ubuf_to_cbuf", copy_blocks<Space::Ub, Space::L1, Pipe::Mte3>),
    on_a5("copy_cbuf_to_ubuf", copy_l1_to_ub),
    on_a5("copy_gm_to_ubuf_align_v2", load_with_strides<Space::Ub>),
    on_a5("copy_gm_to_cbuf_align_v2", load_with_strides<Space::L1>),
    on_a5("copy_ubuf_to_gm_align_v2", store_with_strides),
    {"create_cbuf_matrix", rejecting<fill_matrix<Space::L1>>},
    {"create_cbuf_matrix_bf16", rejecting<fill_matrix<Space::L1>>},
    on_a2a3("create_ca_matrix", rejecting<fill_matrix<Space::L0A>>),
    on_a2a3("create_ca_matrix_bf16", rejecting<fill_matrix<Space::L0A>>),
    on_a2a3("create_cb_matrix", rejecting<fill_matrix<Space::L0B>>),
    on_a2a3("create_cb_matrix_bf16", rejecting<fill_matrix<Space::L0B>>),
    {"set_mov_pad_val", set_pad_value, Lowering::Kind::Query},
};

}  // namespace
}  // namespace aicsim::isa
