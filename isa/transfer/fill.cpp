// TFILLPAD, which sets all but a tile's valid elements, and TEXPANDS on a Mat tile.
#include <utility>

#include "aicsim/device_options.hpp"
#include "isa/registry.hpp"
#include "isa/transfer/conv_tile.hpp"
#include "isa/transfer/in_ub.hpp"
#include "isa/transfer/layout.hpp"
#include "isa/transfer/rejection.hpp"

namespace aicsim::isa {
namespace {

using PadMode = pto::TFillPadMode;

// Columns [first_col, end_col) of rows [first_row, end_row), which the library takes to be row-major.
Runs rectangle(const Tile& to, const Tile& from, int64_t first_row, int64_t end_row, int64_t first_col,
               int64_t end_col) {
    const int64_t bytes = to.element_bytes();
    return {(first_row * to.cols + first_col) * bytes,
            (first_row * from.cols + first_col) * bytes,
            (end_col - first_col) * bytes,
            {{end_row - first_row, to.cols * bytes, from.cols * bytes}}};
}

void pad_in_registers(const Call& call, const Tile& to, const Tile& from, bool copies) {
    const int64_t rows = from.valid_rows;
    Transfer transfer(to, from);
    if (copies) transfer.copy(rectangle(to, from, 0, rows, 0, from.valid_cols));
    transfer.fill(rectangle(to, from, 0, rows, from.valid_cols, to.cols), pad_bits(to));
    transfer.fill(rectangle(to, from, rows, to.valid_rows, 0, to.cols), pad_bits(to));
    emit_vector_move(call, transfer.instruction(Pipe::V));
}

// V has no lanes of one byte, so the scalar unit sets those, and waits for its stores.
void pad_on_scalar_unit(const Call& call, const Tile& to, const Runs& tail) {
    Transfer transfer(to);
    transfer.fill(tail, pad_bits(to));
    Instruction stores = transfer.instruction(Pipe::S);
    stores.hidden = true;
    stores.work = ScalarWork{static_cast<uint32_t>(1 + tail.written(to.space, to.address).bytes())};
    for (Access& access : stores.accesses) access.alignment = 1;
    call.emit_hidden_flag_pair(Pipe::V, Pipe::S);
    call.emit(std::move(stores));
    call.emit({.opcode = Opcode::DataBarrier, .mode = DSB_UB, .hidden = true});
}

// The rest of the last valid block is left alone when both tiles have one PadValue: TLOAD has set it.
void pad_by_repeats(const Call& call, const Tile& to, const Tile& from, bool copies) {
    if (to.is_empty()) return call.emit({.pipe = Pipe::V, .work = VectorWork{to.type}});
    const int64_t rows = from.valid_rows;
    const int64_t block_end = round_up<int64_t>(from.valid_cols, kBlock / to.element_bytes());
    if (const uint64_t row_end = to.address + to.cols * to.element_bytes();
        block_end == to.cols && row_end == call.core().capacity(Space::Ub)) {
        call.object_to(
            rule::kOutOfBounds,
            fmt::format("`{}` starts an empty fill where the row of $0 ends, at {:#x}; that is past "
                        "the end of UB, and the device faults on the address",
                        call.mnemonic(), row_end),
            "place $0 lower, or leave out the padding of a row that is wholly valid");
    }
    const bool pads_tail = to.pad != from.pad;
    const int64_t kept = pads_tail ? from.valid_cols : block_end;
    const bool tail_on_scalar_unit = pads_tail && to.element_bytes() == 1;
    const Runs tail = rectangle(to, from, 0, rows, kept, block_end);

    Transfer transfer(to, from);
    if (copies) transfer.copy(rectangle(to, from, 0, rows, 0, kept));
    if (tail_on_scalar_unit) {
        Instruction copy = std::exchange(transfer, Transfer(to, from)).instruction(Pipe::V);
        copy.hidden = true;
        if (copies) emit_vector_move(call, std::move(copy));
        pad_on_scalar_unit(call, to, tail);
    } else {
        transfer.fill(tail, pad_bits(to));
        if (pads_tail) transfer.barrier();
    }
    transfer.fill(rectangle(to, from, 0, std::min<int64_t>(rows, 1), block_end, to.cols), pad_bits(to));
    transfer.barrier();
    transfer.fill(rectangle(to, from, 1, rows, block_end, to.cols), pad_bits(to));
    transfer.fill(rectangle(to, from, rows, to.valid_rows, 0, to.cols), pad_bits(to));

    Instruction instruction = transfer.instruction(Pipe::V);
    if (const Runs rest = rectangle(to, from, 0, rows, kept, from.cols);
        copies && !tail_on_scalar_unit && !rest.empty()) {
        Place(from).declare(instruction, rest.read(from.space, from.address), Access::Kind::Read,
                            Access::Role::Padding);
        instruction.accesses.back().ends_before_barrier = true;
    }
    emit_vector_move(call, std::move(instruction));
}

// Only a copy of a whole tile comes out right in any layout.
void require_rows(const Call& call, const Tile& to, const Tile& from) {
    const bool is_plain_copy = layout_of(to) == layout_of(from) && from.valid_rows == to.rows &&
                               from.valid_cols == to.cols && to.cols * to.element_bytes() % kBlock == 0;
    for (const Tile& tile : {to, from}) {
        require(layout_of(tile) == TileLayout::Nd || is_plain_copy,
                "takes ${} for row-major, with a pitch of {} elements, but it is {}{}", tile.operand,
                tile.cols, name(layout_of(tile)),
                call.vector_unit() == VectorUnit::Repeats && to.cols * to.element_bytes() < kBlock
                    ? "; its count of padding columns then wraps, and the device hangs"
                    : "");
    }
}

void pad_vec(const Call& call, const Tile& to, const Tile& from, PadMode mode) {
    require(to.space == Space::Ub && from.space == Space::Ub, "pads Vec or Mat tiles only");
    require(has_pad_value(to), "needs $0 to be declared with a PadValue");
    require(to.element_bytes() == from.element_bytes() && to.element_bytes() <= 4,
            "needs elements of one size, of up to 4 bytes, in $0 and $1");
    const bool fits = mode == PadMode::Expand ? to.rows >= from.rows && to.cols >= from.cols
                                              : to.rows == from.rows && to.cols == from.cols;
    require(fits, "cannot pad the {} x {} tile $1 to the {} x {} tile $0", from.rows, from.cols, to.rows,
            to.cols);
    require_rows(call, to, from);
    require(call.vector_unit() == VectorUnit::Registers || from.valid_cols <= to.cols || to.is_empty(),
            "would fill UB to its end, because $1 has {} valid columns and $0 only {} in all",
            from.valid_cols, to.cols);
    if (mode == PadMode::InPlace && to.address != from.address) {
        warn_of_misuse(call, "copies nothing, but $0 and $1 have different addresses",
                       "assign them one address, or use TFILLPAD");
    }
    (call.vector_unit() == VectorUnit::Registers ? pad_in_registers : pad_by_repeats)(
        call, to, from, mode != PadMode::InPlace);
}

// Whole blocks only: TLOAD has cleared the rest of the last valid one.
void pad_mat(const Call& call, const Tile& tile) {
    require(layout_of(tile) == TileLayout::Nz, "pads a Mat tile only if it is NZ");
    require(pad_bits(tile) == 0, "pads a Mat tile with zeros only");
    if (is_left_to_the_cube(call)) return;
    const int64_t pitch = tile.rows * kBlock;
    const int64_t valid_columns = divide_up<int64_t>(tile.valid_cols, block_elements(tile.type));
    const bool to_fractal_only = compact_mode(tile) == pto::CompactMode::RowAlignedPadding;
    const int64_t end_row = to_fractal_only ? round_up<int64_t>(tile.valid_rows, kFractalRows) : tile.rows;
    Transfer transfer(tile);
    transfer.fill({.to = tile.valid_rows * kBlock,
                   .bytes = (end_row - tile.valid_rows) * kBlock,
                   .loops = {{valid_columns, pitch}}},
                  0);
    if (!to_fractal_only) {
        const int64_t valid_bytes = valid_columns * pitch;
        transfer.fill({.to = valid_bytes, .bytes = tile.rows * bytes_of(tile.type, tile.cols) - valid_bytes},
                      0);
    }
    transfer.emit(call, Pipe::Mte2);
}

template <PadMode kUsualMode>
void lower_pad(Call& call) {
    const Tile to = call.tile(0);
    const Tile from = call.tile(1);
    require_valid_shape(to);
    require_valid_shape(from);
    if (to.space == Space::L1) return pad_mat(call, to);
    pad_vec(call, to, from, call.option("TFillPadMode", kUsualMode));
}

// The whole tile, whatever its valid shape.
void lower_fill_mat(Call& call) {
    const bool is_conv = is_conv_tile(call, 0);
    const Tile tile = is_conv ? conv_tile(call, 0).buffer() : call.tile(0);
    const int64_t elements = is_conv ? conv_tile(call, 0).elements() : int64_t{tile.rows} * tile.cols;
    require(tile.space == Space::L1, "fills Vec or Mat tiles, but $0 is in {}", name(tile.space));
    require(tile.element_bytes() <= 4, "cannot fill a Mat tile with {}", name(tile.type));
    Transfer transfer(tile);
    transfer.fill({.bytes = elements * tile.element_bytes()}, scalar_as(tile.type, call.scalar(1)));
    transfer.emit(call, Pipe::Mte2);
}

const Registration kRegistered{
    {"TFILLPAD", rejecting<lower_pad<PadMode::Normal>>},
    {"TFILLPAD_INPLACE", rejecting<lower_pad<PadMode::InPlace>>},
    {"TFILLPAD_EXPAND", rejecting<lower_pad<PadMode::Expand>>},
    {"TEXPANDS.mat", rejecting<lower_fill_mat>},
};

}  // namespace
}  // namespace aicsim::isa
