#include "isa/vector/passes.hpp"

namespace aicsim::isa {
namespace {

constexpr auto kRepeat = static_cast<int64_t>(kRepeatBytes);
// Both are 8-bit fields of the machine instruction.
constexpr int64_t kMostRepeats = 255;
constexpr int64_t kLongestPitch = 255 * static_cast<int64_t>(kBlockBytes);

VectorPass pass(VectorOp op, int64_t repeats, int64_t issues) {
    return {op, static_cast<uint32_t>(repeats), static_cast<uint32_t>(issues)};
}

}  // namespace

Instruction vector_instruction(Type type) {
    return {.pipe = Pipe::V, .work = VectorWork{.type = type}};
}

void add_pass(Instruction& instruction, VectorPass pass) {
    instruction.inner_barrier |= pass.after_barrier;
    std::get<VectorWork>(instruction.work).passes.push_back(pass);
}

VectorPass pass_over_bytes(VectorOp op, int64_t bytes) {
    return pass(op, divide_up(std::max<int64_t>(bytes, 0), kRepeat), 1);
}

VectorPass pass_over(VectorUnit vector_unit, VectorOp op, const Tile& tile, bool same_pitch) {
    if (tile.is_empty()) return pass(op, 0, 1);
    const int64_t rows = tile.valid_rows;
    const int64_t row_bytes = tile.valid_cols * tile.element_bytes();
    const int64_t pitch = tile.cols * tile.element_bytes();
    // Between two tiles a2a3 gives each short row a repeat of its own, even where the rows are adjacent.
    const bool short_rows = vector_unit == VectorUnit::Repeats && op <= VectorOp::Divide && pitch < kRepeat &&
                            tile.rows <= kMostRepeats;
    if (rows == 1 || (same_pitch && row_bytes == pitch && !short_rows)) {
        return pass_over_bytes(op, rows * row_bytes);
    }
    const int64_t per_row = divide_up(row_bytes, kRepeat);
    // a5 loops inside one vector function.
    if (vector_unit == VectorUnit::Registers) return pass(op, rows * per_row, 1);

    // Repeats run either down the rows, a column of repeats per issue, or along each row.
    const int64_t column_issues = pitch > kLongestPitch ? rows : divide_up(rows, kMostRepeats);
    if (same_pitch && tile.rows <= pitch / kRepeat) return pass(op, rows * per_row, rows);
    if (same_pitch && column_issues == 1) return pass(op, rows * per_row, per_row);
    const int64_t row_issues = rows * divide_up(row_bytes / kRepeat, kMostRepeats);
    return pass(op, rows * per_row, row_issues + (row_bytes % kRepeat != 0 ? column_issues : 0));
}

}  // namespace aicsim::isa
