// TROWSUM, TROWMAX, TROWMIN and TROWPROD (dst, src, tmp), and TPAIRREDUCESUM (dst, src).
#include <fmt/format.h>

#include "isa/registry.hpp"
#include "isa/vector/reduce.hpp"
#include "isa/vector/reduction_order.hpp"

namespace aicsim::isa {
namespace {

struct RowReduction {
    BinaryOp op;
    Tile dst, src, tmp;  // dst and src are views
    bool by_blocks;      // one of the shapes for which a2a3 has a faster routine
};

AcceptedTypes row_reduction_types(BinaryOp op) {
    constexpr TypeSet kCommon = types::kFloatHalf | types::kSigned16And32;
    if (op == BinaryOp::Multiply) return {kCommon, kCommon};
    return {kCommon, kCommon | types::kIntegers64 | (op == BinaryOp::Add ? TypeSet{} : types::kIntegers8)};
}

bool has_block_routine(const Tile& dst, const Tile& src) {
    const bool listed = src.rows * src.cols == 8192 && src.rows >= 8 && src.rows <= 64;
    return listed && src.type == Type::F32 && is_statically_full(src) && !dst.is_row_major() &&
           dst.static_valid_shape;
}

RowOrder order_of(VectorUnit vector_unit, const RowReduction& r) {
    if (r.op == BinaryOp::Multiply) {
        return vector_unit == VectorUnit::Registers ? RowOrder::HalvedRegister : RowOrder::BlockLanes;
    }
    if (vector_unit == VectorUnit::Registers) return RowOrder::TreePerRepeat;
    return r.by_blocks ? RowOrder::BlocksFirst : RowOrder::RepeatsFirst;
}

VectorOp lane_op(BinaryOp op) {
    return op == BinaryOp::Multiply ? VectorOp::Multiply : VectorOp::Add;
}

// The partial results may overwrite the source only from its own start, where they trail the reads.
void use_partials(const Call& call, Instruction& instruction, const Tile& partials, const Tile& src) {
    const bool trails = partials.address == src.address && partials.cols <= src.cols;
    if (!trails) require_apart(call, partials, src, "it is written while the source is still being read");
    uses_temporary(instruction, partials);
}

void describe_rows_in_registers(const Call& call, Instruction& instruction, const RowReduction& r) {
    require_rows_read_first(call, r.dst, r.src);
    instruction.reads(r.src);
    element_aligned(instruction.writes(r.dst));
    add_pass(instruction, pass_over(VectorUnit::Registers, VectorOp::ReduceRepeat, r.src, false));
    add_pass(instruction, pass_over(VectorUnit::Registers, lane_op(r.op), r.src, false));
}

// Each row is folded into one block of tmp, which the scalar unit finishes.
void describe_with_scalar_unit(const Call& call, Instruction& instruction, const RowReduction& r) {
    const int64_t block = elements_per_block(r.src);
    const Tile lanes = run_view(r.tmp, r.src.is_empty() ? 0 : block);
    require_apart(call, lanes, r.src, "it is written before the source is read");
    require_rows_read_first(call, r.dst, r.src);
    uses_temporary(instruction, lanes);
    starting_late(instruction.reads(r.src));
    starting_late(element_aligned(instruction.writes(r.dst)));
    add_pass(instruction, {VectorOp::Fill});
    add_chain(instruction, {lane_op(r.op)}, r.src.valid_rows * divide_up<int64_t>(r.src.valid_cols, block));
    end_with_barrier(instruction);
}

void describe_by_blocks(const Call& call, Instruction& instruction, const RowReduction& r) {
    const int64_t block = elements_per_block(r.src);
    const int64_t bytes = r.src.valid_rows * row_bytes(r.src);
    const int64_t sums = r.src.valid_cols / block;
    use_partials(call, instruction, view(r.tmp, r.src.valid_rows, sums, sums), r.src);
    instruction.reads(r.src);
    starting_late(instruction.writes(r.dst));
    add_pass(instruction, pass_over_bytes(VectorOp::ReduceBlock, bytes));
    for (int64_t width = sums; width > 1;) {
        const bool adds = width > block && width < block * block;
        const int64_t left = r.src.valid_rows * width * r.src.element_bytes();
        add_chain(
            instruction,
            adds ? pass_over_bytes(VectorOp::Add, left / 2) : pass_over_bytes(VectorOp::ReduceBlock, left),
            1);
        width /= adds ? 2 : block;
    }
    end_with_barrier(instruction);
}

void describe_by_repeats(const Call& call, Instruction& instruction, const RowReduction& r) {
    const int64_t lanes = elements_per_repeat(r.src);
    const int64_t repeats = divide_up<int64_t>(r.src.valid_cols, lanes);
    const auto rows = static_cast<uint32_t>(r.src.valid_rows);
    const bool folds = repeats > 1;
    if (folds) {
        // A sum keeps one partial repeat for each pair; the others keep only one.
        const int64_t kept = r.op == BinaryOp::Add ? std::max<int64_t>(r.src.valid_cols / lanes / 2, 1) : 1;
        const Tile partials = view(r.tmp, rows, kept * lanes, r.tmp.cols);
        const bool copies_first = r.src.valid_cols < 2 * lanes;
        if (r.tmp.cols < partials.valid_cols && (rows > 1 || copies_first)) {
            require(call, false, fmt::format("$2 to have at least {} columns", partials.valid_cols));
        }
        use_partials(call, instruction, partials, r.src);
        add_pass(instruction, {copies_first ? VectorOp::Copy : VectorOp::Add, rows});
        add_chain(instruction, {VectorOp::Add, rows}, repeats - (copies_first ? 1 : 2));
    } else {
        require_rows_read_first(call, r.dst, r.src);
    }
    instruction.reads(r.src);
    const std::span<Access> results = element_aligned(instruction.writes(r.dst));
    if (folds) starting_late(results);
    add_pass(instruction, {VectorOp::ReduceRepeat, rows, 1, folds});
    end_with_barrier(instruction);
}

void reduce_rows(const Call& call, BinaryOp op) {
    const Tile dst = call.tile(0);
    const Tile src = call.tile(1);
    require_type(call, src, row_reduction_types(op));
    if (!require_vec_tiles(call) || !require_same_type(call, dst, src) || !require_row_major(call, src) ||
        !require_result_per_row(call, dst, src)) {
        return;
    }
    const Tile rows = valid_view(src);
    const RowReduction r{op, view(dst, rows.valid_rows, 1), rows, retyped(call.tile(2), src.type),
                         has_block_routine(dst, src)};
    const bool in_registers = call.vector_unit() == VectorUnit::Registers;
    const bool uses_scalar_unit = !in_registers && (op == BinaryOp::Multiply || is_integer(src.type));

    Instruction instruction = vector_instruction(src.type);
    if (in_registers) {
        describe_rows_in_registers(call, instruction, r);
    } else if (uses_scalar_unit) {
        describe_with_scalar_unit(call, instruction, r);
    } else if (r.by_blocks) {
        describe_by_blocks(call, instruction, r);
    } else {
        describe_by_repeats(call, instruction, r);
    }
    if (rows.is_empty()) return call.emit(std::move(instruction));

    instruction.execute = [r, order = order_of(call.vector_unit(), r)](const Memory& memory) {
        store_values(memory, r.dst, reduce_each_row(memory, r.src, r.op, order));
    };
    instruction.propagate = [r](const Memory&, Definedness& definedness) {
        propagate_along_rows(definedness, r.dst, r.src);
    };
    call.emit(std::move(instruction));
    if (uses_scalar_unit) emit_scalar_interlude(call, rows.valid_rows * elements_per_block(src));
}

template <BinaryOp kOp>
void lower_row_reduction(Call& call) {
    reduce_rows(call, kOp);
}

// The sums fill the left half of each row. a5 takes a full tile as one long row.
void lower_pair_sum(Call& call) {
    const Tile dst = call.tile(0);
    const Tile src = call.tile(1);
    require_type(call, dst, {types::kFloatHalf, types::kFloatHalf});
    if (!require_vec_tiles(call) || !require_same_type(call, src, dst) || !require_row_major(call, dst) ||
        !require_row_major(call, src)) {
        return;
    }
    expect_covering_shape(call, src, dst);
    const auto full_rows = [](const Tile& t) { return t.static_valid_shape && t.valid_cols == t.cols; };
    const bool packed = call.vector_unit() == VectorUnit::Registers && full_rows(dst) && full_rows(src);
    const int64_t half = dst.valid_cols / 2;
    const Tile sums = view(dst, dst.valid_rows, half, packed ? half : dst.cols);
    const Tile pairs = view(src, dst.valid_rows, 2 * half);
    // For whole rows a2a3 gives the pitch in blocks, to a unit that counts in half repeats.
    if (full_rows(dst) && full_rows(src))
        require_declared_pitch(call, packed ? sums : view(dst, dst.valid_rows, half, int64_t{4} * dst.cols),
                               dst, Severity::Warning);
    require_rows_read_first(call, sums, pairs);

    Instruction instruction = vector_instruction(dst.type);
    instruction.reads(pairs);
    instruction.writes(sums);
    add_pass(instruction, pass_over(call.vector_unit(), VectorOp::ReduceBlock, pairs, false));
    if (call.vector_unit() == VectorUnit::Repeats) end_with_barrier(instruction);
    instruction.execute = [=](const Memory& memory) {
        store_values(memory, sums, add_adjacent_pairs(memory, pairs));
    };
    instruction.propagate = [=](const Memory&, Definedness& definedness) {
        for (int64_t row = 0; row < sums.valid_rows; ++row) {
            for (int64_t col = 0; col < half; ++col) {
                definedness.mark(sums, row, col, taint_of_run(definedness, pairs, row, 2 * col, 2));
            }
        }
    };
    call.emit(std::move(instruction));
}

const Registration kRegistered{{"TROWSUM", lower_row_reduction<BinaryOp::Add>},
                               {"TROWMAX", lower_row_reduction<BinaryOp::Maximum>},
                               {"TROWMIN", lower_row_reduction<BinaryOp::Minimum>},
                               {"TROWPROD", lower_row_reduction<BinaryOp::Multiply>},
                               {"TPAIRREDUCESUM", lower_pair_sum}};

}  // namespace
}  // namespace aicsim::isa
