// TTRANS (dst, src, tmp) over the valid shape of src.
#include "isa/registry.hpp"
#include "isa/vector/moves.hpp"
#include "isa/vector/routine.hpp"

namespace aicsim::isa {
namespace {

// The rows that a2a3's transposing instruction takes at once.
int64_t rows_per_step(const Tile& tile) {
    return tile.element_bytes() == 1 ? 32 : 16;
}

void set_transposition(Instruction& instruction, const Tile& dst, const Tile& src) {
    set_moves(instruction, src.type, [=](const Memory&) {
        const int64_t size = src.element_bytes();
        Moves moves;
        for (int64_t row = 0; row < src.valid_rows; ++row) {
            moves.push_back({dst.address_of(0, row), src.address_of(row, 0), size, src.valid_cols,
                             pitch_bytes(dst), size});
        }
        return moves;
    });
}

void transpose_in_registers(const Call& call, const Tile& dst, const Tile& src) {
    require_apart(call, dst, src, "it is written while the source is still being read");
    Instruction instruction = vector_instruction(src.type);
    // A wide tile is loaded and scattered; any other is gathered and stored.
    const bool scatters = src.rows < src.cols;
    instruction.reads(src);
    if (!scatters) element_aligned({instruction.accesses.data(), instruction.accesses.size()});
    const std::span<Access> results = instruction.writes(dst);
    if (scatters) element_aligned(results);
    add_pass(instruction, pass_over(VectorUnit::Registers, VectorOp::Gather, scatters ? src : dst, false));
    set_transposition(instruction, dst, src);
    call.emit(std::move(instruction));
}

void transpose_on_scalar_unit(const Call& call, const Tile& dst, const Tile& src) {
    require_apart(call, dst, src, "this shape is transposed element by element, without the tmp tile");
    Instruction loop = scalar_loop(2 * element_count(src));
    element_aligned(loop.reads(src));
    element_aligned(loop.writes(dst));
    set_transposition(loop, dst, src);
    call.emit_hidden_flag_pair(Pipe::V, Pipe::S);
    call.emit(std::move(loop));
    call.emit_hidden_flag_pair(Pipe::S, Pipe::V);
}

// Whole steps go to tmp, and after a barrier from there to dst, so dst may be the source.
void transpose_through_tmp(const Call& call, const Tile& dst, const Tile& src) {
    require(call, !src.is_empty(), "a source that is not empty: an empty one has hung devices");
    const int64_t block = elements_per_block(src);
    const int64_t height = round_up<int64_t>(src.valid_rows, rows_per_step(src));
    const int64_t width = round_up<int64_t>(src.valid_cols, block);
    const Tile tmp = run_view(retyped(call.tile(2), src.type), height * width);
    require_apart(call, tmp, src, "it is written while the source is still being read");
    if (tmp.address != dst.address || dst.cols != height) {
        require_apart(call, tmp, dst, "it is read until the last row is written");
    }

    Instruction instruction = vector_instruction(src.type);
    uses_temporary(instruction, tmp);
    ending_early(instruction.reads(src));
    starting_late(instruction.writes(dst));
    const int64_t excess = as_copied(VectorUnit::Repeats, dst).valid_cols - dst.valid_cols;
    starting_late(element_aligned(instruction.writes(
        dst, dst.block(0, dst.valid_cols, dst.valid_rows, excess), Access::Role::Padding)));
    const auto columns = static_cast<uint32_t>(width / block);
    const auto steps = static_cast<uint32_t>(height / 16 * (src.element_bytes() == 1 ? 2 : 1));
    add_pass(instruction, {VectorOp::Transpose, columns * steps, std::max(columns, 1U)});
    add_chain(instruction, pass_over_bytes(VectorOp::Copy, row_bytes(tmp)), 1);
    set_transposition(instruction, dst, src);
    call.emit(std::move(instruction));
}

void lower_transpose(Call& call) {
    if (!call.is_tile(1)) {
        call.lower_as("TTRANS.convolution", call.operands());
        return;
    }
    const Tile given = call.tile(0);
    if (!require_vec_tiles(call) || !require_row_major(call, call.tile(1))) return;
    const Tile src = valid_view(call.tile(1));
    const Tile dst = view(given, src.valid_cols, src.valid_rows);
    if (!require(call, dst.element_bytes() == src.element_bytes() && src.element_bytes() <= 4,
                 "elements of one size in $0 and $1, of at most 4 bytes")) {
        return;
    }
    require_declared_pitch(call, dst, given);
    if (call.vector_unit() == VectorUnit::Registers) return transpose_in_registers(call, dst, src);
    if (dst.cols % rows_per_step(src) != 0 || src.cols % elements_per_block(src) != 0) {
        return transpose_on_scalar_unit(call, dst, src);
    }
    transpose_through_tmp(call, dst, src);
}

const Registration kRegistered{{"TTRANS", lower_transpose}};

}  // namespace
}  // namespace aicsim::isa
