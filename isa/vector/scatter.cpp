// TSCATTER by index (dst, src, indices) and by mask pattern (dst, src). Both first clear all of dst, whatever
// its valid shape.
#include "isa/registry.hpp"
#include "isa/vector/moves.hpp"
#include "isa/vector/patterns.hpp"
#include "isa/vector/routine.hpp"

namespace aicsim::isa {
namespace {

Tile as_one_run(const Tile& tile) {
    return run_view(tile, int64_t{tile.rows} * tile.cols);
}

// Emits the clearing, and returns the instruction that is to place the elements of `src`. On a2a3 that is
// a scalar loop, unless it copies whole rows.
Instruction clear_then_place(const Call& call, const Tile& dst, const Tile& src, bool whole_rows) {
    require_apart(call, as_one_run(dst), src, "it is cleared before the source is read");
    const bool in_registers = call.vector_unit() == VectorUnit::Registers;
    Instruction clear = vector_instruction(dst.type);
    clear.hidden = true;
    clear.writes(as_one_run(dst));
    set_moves(clear, dst.type, Moves{{dst.address, Move::kZeros, row_bytes(as_one_run(dst))}});
    add_pass(clear, pass_over_bytes(VectorOp::Fill, row_bytes(as_one_run(dst))));
    call.emit(std::move(clear));
    if (!in_registers) call.emit_hidden_flag_pair(Pipe::V, Pipe::S);

    if (!in_registers && !whole_rows) {
        Instruction loop = scalar_loop(3 * element_count(src));
        element_aligned(loop.reads(src));
        return loop;
    }
    Instruction place = vector_instruction(dst.type);
    place.reads(src);
    const VectorOp op = whole_rows ? VectorOp::Copy : VectorOp::Gather;
    add_pass(place, in_registers ? pass_over(VectorUnit::Registers, op, src, false) : pass_by_row(op, src));
    return place;
}

void emit_placement(const Call& call, Instruction&& place) {
    call.emit(std::move(place));
    if (call.vector_unit() == VectorUnit::Repeats) call.emit_hidden_flag_pair(Pipe::S, Pipe::V);
}

// Of two elements with one index, the later stays.
void scatter_by_index(const Call& call, const Tile& dst) {
    Tile indices = valid_view(call.tile(2));
    const TypeSet index_types = dst.element_bytes() <= 2 ? types::kIntegers16 : types::kIntegers32;
    if (!require_type(call, indices, {index_types, index_types}) || !require_row_major(call, call.tile(2)))
        return;
    if (call.vector_unit() == VectorUnit::Registers)
        indices.type = indices.element_bytes() == 2 ? Type::U16 : Type::U32;
    const Tile src = view(call.tile(1), indices.valid_rows, indices.valid_cols);
    expect_covering_shape(call, call.tile(1), indices);
    require_apart(call, as_one_run(dst), indices, "it is cleared before the indices are read");

    Instruction place = clear_then_place(call, dst, src, false);
    const std::span<Access> read = place.reads(indices);
    if (place.pipe == Pipe::S) element_aligned(read);
    const Plan plan = [=](const Memory& memory) {
        const int64_t size = dst.element_bytes();
        Moves moves;
        for (int64_t row = 0; row < src.valid_rows; ++row) {
            for (int64_t col = 0; col < src.valid_cols; ++col) {
                const auto to =
                    static_cast<uint32_t>(dst.address + integer_at(memory, indices, row, col) * size);
                moves.push_back({to, src.address_of(row, col), size});
            }
        }
        return moves;
    };
    declare_indexed(place, plan, access_to(dst, Access::Kind::Write));
    set_moves(place, dst.type, plan);
    also_propagate(place, [=](const Memory& memory, Definedness& definedness) {
        int64_t i = 0;
        for (const Move& move : plan(memory)) {
            const Taint taint = definedness.of(indices, i / src.valid_cols, i % src.valid_cols);
            if (taint != 0) definedness.mark(Space::Ub, move.to, move.bytes, taint);
            ++i;
        }
    });
    emit_placement(call, std::move(place));
}

void scatter_by_pattern(const Call& call, const Tile& dst) {
    const Pattern pattern = pattern_of(call);
    if (pattern.period == 1) {
        call.lower_as("TMOV", call.operands().first(2));
        return;
    }
    const bool whole_rows =
        call.option("ScatterAxis", pto::ScatterAxis::SCATTER_ROW) == pto::ScatterAxis::SCATTER_COL;
    const Tile src = valid_view(call.tile(1));
    const int64_t size = dst.element_bytes();
    const int64_t across = whole_rows ? size : size * pattern.period;
    const int64_t down = pitch_bytes(dst) * (whole_rows ? pattern.period : 1);
    const uint64_t first = whole_rows ? dst.address_of(pattern.first, 0) : dst.address_of(0, pattern.first);
    require(call,
            (whole_rows ? dst.rows / pattern.period >= src.valid_rows
                        : dst.cols / pattern.period >= src.valid_cols),
            "room in $0 for the spread elements of $1");

    Instruction place = clear_then_place(call, dst, src, whole_rows);
    const Region targets =
        Region(Space::Ub, first, size).repeated(src.valid_cols, across).repeated(src.valid_rows, down);
    element_aligned(place.writes(dst, {targets}));
    set_moves(place, dst.type, [=](const Memory&) {
        Moves moves;
        for (int64_t row = 0; row < src.valid_rows; ++row) {
            moves.push_back({first + row * down, src.address_of(row, 0), size, src.valid_cols, across, size});
        }
        return moves;
    });
    emit_placement(call, std::move(place));
}

void lower_scatter(Call& call) {
    const Tile dst = call.tile(0);
    require_type(call, dst, {types::kFloats | types::kIntegersTo32, types::kFloats | types::kIntegers});
    if (!require_vec_tiles(call) || !require_same_type(call, call.tile(1), dst) ||
        !require_row_major(call, call.tile(1))) {
        return;
    }
    if (call.is_tile(2)) return scatter_by_index(call, dst);
    if (require_row_major(call, dst)) scatter_by_pattern(call, dst);
}

const Registration kRegistered{{"TSCATTER", lower_scatter}};

}  // namespace
}  // namespace aicsim::isa
