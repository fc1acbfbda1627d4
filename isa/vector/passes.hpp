// How the library cuts a tile instruction into machine instructions and repeats.
#pragma once

#include "isa/instruction.hpp"

namespace aicsim::isa {

// An instruction on V with no passes yet.
Instruction vector_instruction(Type type);

// A pass that comes after a barrier also gives the instruction its inner barrier.
void add_pass(Instruction& instruction, VectorPass pass);
inline VectorPass after_barrier(VectorPass pass) {
    pass.after_barrier = true;
    return pass;
}

// One operation on `bytes` adjacent bytes.
VectorPass pass_over_bytes(VectorOp op, int64_t bytes);

// One machine instruction for each of `rows` rows.
inline VectorPass pass_by_row(VectorOp op, int64_t rows, int64_t row_bytes) {
    const auto issues = static_cast<uint32_t>(std::max<int64_t>(rows, 0));
    return {op, issues * pass_over_bytes(op, row_bytes).repeats, std::max(issues, 1U)};
}

// One operation on every valid element of `tile`, whose type decides how many fit a repeat. The rows merge
// into one run only where they are adjacent in every operand; `same_pitch` says that the others are laid
// out like `tile`.
VectorPass pass_over(VectorUnit vector_unit, VectorOp op, const Tile& tile, bool same_pitch = true);

// The tile with another valid shape.
inline Tile with_valid_shape(Tile tile, int64_t rows, int64_t cols) {
    tile.valid_rows = static_cast<int32_t>(rows);
    tile.valid_cols = static_cast<int32_t>(cols);
    return tile;
}

}  // namespace aicsim::isa
