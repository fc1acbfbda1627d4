// TCONCAT puts the rows of two tiles side by side: their valid columns (dst, src0, src1), or as many as two
// more tiles say for each row (dst, src0, src1, [lengths,] lengths0, lengths1).
#include "isa/numbers/values.hpp"
#include "isa/registry.hpp"
#include "isa/vector/moves.hpp"
#include "isa/vector/routine.hpp"

namespace aicsim::isa {
namespace {

void concatenate_valid_columns(const Call& call, const Tile& dst, const Tile& src0, const Tile& src1) {
    const VectorUnit vector_unit = call.vector_unit();
    const int64_t rows = dst.valid_rows;
    const int64_t split = std::max(src0.valid_cols, 0);
    expect(call, rows <= src0.valid_rows && rows <= src1.valid_rows,
           "as many valid rows in $1 and $2 as in $0");
    require(call, rows <= 0 || split + src1.valid_cols <= dst.cols,
            "room in $0 for the columns of $1 and $2");
    const bool by_scalar_unit = vector_unit == VectorUnit::Repeats && split % elements_per_block(dst) != 0;
    const Tile left = as_copied(vector_unit, view(dst, rows, split));
    Tile right = view(shifted(dst, 0, split), rows, src1.valid_cols);
    if (!by_scalar_unit) right = as_copied(vector_unit, right);
    const Tile first = view(src0, rows, left.valid_cols);
    const Tile second = view(src1, rows, right.valid_cols);
    require_same_or_apart(call, left, first);
    require_same_or_apart(call, right, second);
    require_apart(call, left, second, "it is written before that source is read");
    if (vector_unit == VectorUnit::Registers) require_rows_read_first(call, right, first);

    Instruction copy = vector_instruction(dst.type);
    copy.reads(first);
    copy.writes(left);
    const auto pass = [vector_unit](VectorOp op, const Tile& part) {
        return vector_unit == VectorUnit::Registers ? pass_over(vector_unit, op, part, false)
                                                    : pass_by_row(VectorOp::Copy, part);
    };
    add_pass(copy, pass(VectorOp::Copy, left));
    if (!by_scalar_unit) {
        copy.reads(second);
        element_aligned(copy.writes(right));
        add_pass(copy, pass(VectorOp::Gather, right));
        set_moves(copy, dst.type, Moves{move_rows(left, first), move_rows(right, second)});
        return call.emit(std::move(copy));
    }
    set_moves(copy, dst.type, Moves{move_rows(left, first)});
    call.emit(std::move(copy));
    // No flag follows this loop, so the kernel must order it before V itself.
    call.emit_hidden_flag_pair(Pipe::V, Pipe::S);
    call.emit_hidden_flag_pair(Pipe::Mte2, Pipe::S);
    Instruction loop = scalar_loop(2 * element_count(right));
    loop.hidden = true;
    element_aligned(loop.reads(second));
    element_aligned(loop.writes(right));
    set_moves(loop, dst.type, Moves{move_rows(right, second)});
    call.emit(std::move(loop));
}

// A length is stored as the number of elements times the size of the length's own type.
struct RaggedRows {
    Tile dst;
    std::array<Tile, 2> sources, lengths;
    Tile totals;  // empty if the call has none

    [[nodiscard]] int64_t elements(int64_t stored, int64_t room) const {
        const uint64_t count = static_cast<uint64_t>(stored) / size_of(lengths[0].type);
        return std::min<int64_t>(static_cast<uint32_t>(count), room);
    }
    [[nodiscard]] std::array<int64_t, 2> taken(const Memory& memory, int64_t row) const {
        const int64_t first = elements(integer_at(memory, lengths[0], row, 0), dst.valid_cols);
        return {first, elements(integer_at(memory, lengths[1], row, 0), dst.valid_cols - first)};
    }
    [[nodiscard]] Moves moves_from(const Memory& memory, size_t side) const {
        Moves moves;
        for (int64_t row = 0; row < dst.valid_rows; ++row) {
            const auto counts = taken(memory, row);
            moves.push_back({dst.address_of(row, side == 0 ? 0 : counts[0]), sources[side].address_of(row, 0),
                             counts[side] * dst.element_bytes()});
        }
        return moves;
    }
    [[nodiscard]] Moves moves(const Memory& memory) const {
        Moves all = moves_from(memory, 0);
        for (const Move& move : moves_from(memory, 1)) all.push_back(move);
        return all;
    }
    void store_totals(const Memory& memory) const {
        for (int64_t row = 0; row < totals.valid_rows; ++row) {
            const auto [first, second] = taken(memory, row);
            store_element(totals.type, memory.at(totals, row, 0), 0,
                          (first + second) * totals.element_bytes());
        }
    }
};

Instruction join_ragged_rows(const RaggedRows& r, Access::Role of_lengths = Access::Role::Data) {
    Instruction instruction = vector_instruction(r.dst.type);
    for (const Tile& lengths : r.lengths)
        element_aligned(instruction.reads(lengths, lengths.valid_block(), of_lengths));
    element_aligned(instruction.writes(r.totals));
    instruction.add_indexed_accesses = [r](const Memory& memory, Instruction& self) {
        for (size_t side = 0; side < 2; ++side) {
            declare_moves(self, r.moves_from(memory, side), access_to(r.sources[side], Access::Kind::Read));
        }
        Access rows = access_to(r.dst, Access::Kind::Write);
        rows.alignment = kBlockBytes;
        declare_moves(self, r.moves(memory), rows);
    };
    set_moves(instruction, r.dst.type, [r](const Memory& memory) { return r.moves(memory); });
    instruction.execute = [r, move = std::move(instruction.execute)](const Memory& memory) {
        move(memory);
        r.store_totals(memory);
    };
    also_propagate(instruction, [r](const Memory& memory, Definedness& definedness) {
        for (int64_t row = 0; row < r.dst.valid_rows; ++row) {
            const Taint taint =
                either(definedness.of(r.lengths[0], row, 0), definedness.of(r.lengths[1], row, 0));
            const auto [first, second] = r.taken(memory, row);
            for (int64_t col = 0; col < first + second; ++col) definedness.mark(r.dst, row, col, taint);
            if (!r.totals.is_empty()) definedness.mark(r.totals, row, 0, taint);
        }
    });
    add_pass(instruction, pass_by_row(VectorOp::Copy, r.dst));
    return instruction;
}

Instruction total_on_scalar_unit(const RaggedRows& r) {
    Instruction loop = scalar_loop(r.totals.valid_rows);
    loop.hidden = true;
    for (const Tile& lengths : r.lengths) element_aligned(loop.reads(lengths));
    element_aligned(loop.writes(r.totals));
    loop.execute = [r](const Memory& memory) { r.store_totals(memory); };
    return loop;
}

void concatenate_by_lengths(const Call& call, const Tile& dst, const Tile& src0, const Tile& src1) {
    const bool has_totals = call.is_tile(5);
    const auto column = [&](size_t index) { return view(call.tile(index), dst.valid_rows, 1); };
    RaggedRows r{dst,
                 {src0, src1},
                 {column(has_totals ? 4 : 3), column(has_totals ? 5 : 4)},
                 view(call.tile(3), has_totals ? dst.valid_rows : 0, 1)};
    if (!require_type(call, r.lengths[0], {types::kIntegersTo32, types::kIntegersTo32}) ||
        !require_same_type(call, r.lengths[1], r.lengths[0]) ||
        !require_same_type(call, r.totals, r.lengths[0])) {
        return;
    }
    require_apart(call, dst, src1, "it is written before that source is read");
    if (call.vector_unit() == VectorUnit::Registers || dst.is_empty()) return call.emit(join_ragged_rows(r));

    // a2a3's scalar unit reads the lengths, and copies the second part of a row if that starts off a block.
    call.emit_hidden_flag_pair(Pipe::Mte2, Pipe::S);
    int64_t copied = 0;
    for (const int64_t stored : read_on_scalar_unit(call, r.lengths[0])) {
        const int64_t first = r.elements(stored, dst.valid_cols);
        if (first % elements_per_block(dst) != 0) copied += 1 + dst.valid_cols - first;
    }
    read_on_scalar_unit(call, r.lengths[1]);
    if (has_totals) call.emit(total_on_scalar_unit(r));
    r.totals = view(r.totals, 0, 0);
    call.emit_hidden_flag_pair(Pipe::S, Pipe::V);
    call.emit(join_ragged_rows(r, Access::Role::Padding));
    if (copied == 0) return;
    emit_scalar_interlude(call, copied);
    call.emit_hidden_flag_pair(Pipe::S, Pipe::Mte3);
}

void lower_concat(Call& call) {
    const Tile dst = call.tile(0);
    const Tile src0 = call.tile(1);
    const Tile src1 = call.tile(2);
    constexpr TypeSet kTypes = types::kFloats | types::kIntegersTo32;
    require_type(call, dst, {kTypes, kTypes});
    if (!require_vec_tiles(call) || !require_row_major(call, dst)) return;
    for (const Tile& src : {src0, src1}) {
        if (!require_same_type(call, src, dst) || !require_row_major(call, src)) return;
    }
    if (call.is_tile(3)) return concatenate_by_lengths(call, valid_view(dst), src0, src1);
    concatenate_valid_columns(call, dst, src0, src1);
}

const Registration kRegistered{{"TCONCAT", lower_concat}};

}  // namespace
}  // namespace aicsim::isa
