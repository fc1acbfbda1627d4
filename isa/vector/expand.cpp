// TROWEXPAND spreads the first element of each row over the row. TCOLEXPAND repeats the first row.
#include "isa/registry.hpp"
#include "isa/vector/moves.hpp"
#include "isa/vector/routine.hpp"

namespace aicsim::isa {
namespace {

bool require_expandable(const Call& call, const Tile& dst, const Tile& src) {
    require(call, call.vector_unit() == VectorUnit::Registers || src.element_bytes() <= 4,
            "elements of at most 4 bytes");
    return require_vec_tiles(call) && require_same_type(call, dst, src) && require_row_major(call, dst) &&
           require(call, !src.is_fractal(), "$1 to have no fractals");
}

Instruction spread(const Tile& rows, const Tile& column) {
    Instruction instruction = vector_instruction(rows.type);
    instruction.writes(rows);
    set_moves(instruction, rows.type, [=](const Memory&) {
        const int64_t size = rows.element_bytes();
        Moves moves;
        for (int64_t row = 0; row < rows.valid_rows; ++row) {
            moves.push_back(
                {rows.address_of(row, 0), column.address_of(row, 0), size, rows.valid_cols, size});
        }
        return moves;
    });
    return instruction;
}

// A row or a column of values, each of which becomes one block.
bool is_block_broadcast(const Tile& dst, const Tile& src) {
    const bool is_line = src.is_row_major() ? src.rows == 1 : src.cols == 1;
    return src.element_bytes() > 1 && is_statically_full(dst) && is_statically_full(src) && is_line &&
           src.rows * src.cols == dst.rows && dst.cols == elements_per_block(dst);
}

void broadcast_to_blocks(const Call& call, const Tile& rows, const Tile& src) {
    const Tile column = view(src, rows.valid_rows, 1, 1);
    if (rows.valid_rows > 8)
        require_apart(call, rows, column, "it is written while the source is being read");
    Instruction instruction = spread(rows, column);
    instruction.reads(column);
    add_pass(instruction, pass_over_bytes(VectorOp::Broadcast, rows.valid_rows * row_bytes(rows)));
    call.emit(std::move(instruction));
}

// For each row the scalar unit waits for V, reads the value and has V fill the row. So the call returns with
// only the last fill under way.
void fill_through_scalar_unit(const Call& call, const Tile& rows, const Tile& column) {
    call.emit_hidden_flag_pair(Pipe::V, Pipe::S);
    call.emit_hidden_flag_pair(Pipe::S, Pipe::V);
    Instruction instruction = spread(rows, column);
    element_aligned(instruction.reads(column));
    const VectorPass fill = pass_over_bytes(VectorOp::Fill, row_bytes(rows));
    add_pass(instruction, fill);
    add_chain(instruction, fill, rows.valid_rows - 2);
    call.emit(std::move(instruction));
    call.emit_hidden_flag_pair(Pipe::V, Pipe::S);
    call.emit(last_step_on(last_row(rows), fill));
}

void lower_row_expand(Call& call) {
    const Tile dst = call.tile(0);
    const Tile src = call.tile(1);
    if (!require_expandable(call, dst, src)) return;
    if (dst.is_empty()) return call.emit(vector_instruction(dst.type));
    const bool in_registers = call.vector_unit() == VectorUnit::Registers;
    if (!in_registers && is_block_broadcast(dst, src)) return broadcast_to_blocks(call, valid_view(dst), src);

    expect(call, src.valid_rows >= dst.valid_rows, "a valid row in $1 for each one in $0");
    // a2a3 fills bytes in pairs.
    const int64_t width =
        !in_registers && dst.element_bytes() == 1 ? round_up<int64_t>(dst.valid_cols, 2) : dst.valid_cols;
    const Tile rows = view(dst, dst.valid_rows, width);
    const Tile column = view(src, dst.valid_rows, 1, in_registers ? src.cols : row_pitch(src));
    require_declared_pitch(call, column, src);
    require_rows_read_first(call, rows, column);
    if (!in_registers) return fill_through_scalar_unit(call, rows, column);

    require(call, !src.static_valid_shape || src.valid_cols == 1, "$1 to have one valid column");
    Instruction instruction = spread(rows, column);
    const std::span<Access> values = instruction.reads(column);
    if (!src.is_row_major()) element_aligned(values);
    add_pass(instruction, pass_over(VectorUnit::Registers, VectorOp::Broadcast, rows, false));
    call.emit(std::move(instruction));
}

void lower_column_expand(Call& call) {
    const Tile dst = call.tile(0);
    const Tile src = call.tile(1);
    if (!require_expandable(call, dst, src) || !require_row_major(call, src)) return;
    Instruction instruction = vector_instruction(dst.type);
    if (dst.is_empty() || (call.vector_unit() == VectorUnit::Repeats && src.is_empty())) {
        return call.emit(std::move(instruction));
    }
    expect(call, call.vector_unit() == VectorUnit::Repeats || src.valid_cols >= dst.valid_cols,
           "a valid column in $1 for each one in $0");
    const Tile rows = as_copied(call.vector_unit(), valid_view(dst));
    const Tile line = view(src, 1, rows.valid_cols, 0);
    if (line.address < rows.address || (line.address - rows.address) % pitch_bytes(rows) != 0) {
        require_apart(call, rows, run_view(line, line.valid_cols), "the source is read again for each row");
    }
    instruction.reads(line);
    instruction.writes(rows);
    set_moves(instruction, dst.type, Moves{move_rows(rows, line)});
    add_pass(instruction, call.vector_unit() == VectorUnit::Registers
                              ? pass_over(VectorUnit::Registers, VectorOp::Fill, rows, false)
                              : pass_by_row(VectorOp::Copy, rows));
    call.emit(std::move(instruction));
}

const Registration kRegistered{{"TROWEXPAND", lower_row_expand}, {"TCOLEXPAND", lower_column_expand}};

}  // namespace
}  // namespace aicsim::isa
