// TCOLSUM, TCOLMAX, TCOLMIN and TCOLPROD (dst, src), and TCOLSUM (dst, src, tmp, is_binary).
#include "isa/registry.hpp"
#include "isa/vector/reduce.hpp"
#include "isa/vector/reduction_order.hpp"

namespace aicsim::isa {
namespace {

struct ColumnReduction {
    BinaryOp op;
    Tile dst, src;  // views
};

AcceptedTypes column_reduction_types(BinaryOp op) {
    const TypeSet integers =
        op == BinaryOp::Multiply ? types::kIntegers16 | types::kIntegers32 : types::kIntegers;
    return {types::kFloatHalf | types::kSigned16And32, types::kFloats | integers};
}

Tile rows_after_first(const Tile& rows) {
    return shifted(view(rows, rows.valid_rows - 1, rows.valid_cols), 1, 0);
}

// a2a3 copies the first row to dst, and then folds in one row after each barrier.
void describe_row_by_row(const Call& call, Instruction& instruction, const ColumnReduction& r) {
    const Tile rest = rows_after_first(r.src);
    require_apart(call, r.dst, rest, "it is written before the later rows are read");
    instruction.reads(view(r.src, r.dst.valid_rows, r.src.valid_cols));
    starting_late(instruction.reads(rest));
    instruction.writes(r.dst);
    add_pass(instruction, pass_over_bytes(VectorOp::Copy, row_bytes(r.dst)));
    const VectorOp op = r.op == BinaryOp::Multiply ? VectorOp::Multiply : VectorOp::Add;
    add_chain(instruction, pass_over_bytes(op, row_bytes(r.src)), rest.valid_rows);
}

void describe_tree(const Call& call, Instruction& instruction, const ColumnReduction& r) {
    const Tile tmp = call.tile(2);
    const bool in_registers = call.vector_unit() == VectorUnit::Registers;
    const int64_t pitch = row_pitch(tmp) * tmp.element_bytes() / r.src.element_bytes();
    const int64_t width =
        in_registers ? std::min<int64_t>(r.src.valid_cols, elements_per_repeat(r.src)) : r.src.valid_cols;
    const Tile partials = view(retyped(tmp, r.src.type), r.src.valid_rows / 2, width, pitch);
    require(call, partials.valid_rows <= 1 || width <= pitch, "rows in $2 that are as long as those of $1");
    if (partials.address != r.src.address || pitch != r.src.cols) {
        require_apart(call, partials, r.src, "it is written while the source is still being read");
    }
    uses_temporary(instruction, partials);
    instruction.reads(r.src);
    const std::span<Access> results = instruction.writes(r.dst);
    if (in_registers)
        return add_pass(instruction, pass_over(VectorUnit::Registers, VectorOp::Add, r.src, false));

    if (r.src.valid_rows > 1) starting_late(results);
    for (int64_t rows = r.src.valid_rows; rows > 1; rows /= 2) {
        VectorPass level = pass_by_row(VectorOp::Add, view(r.src, rows / 2, r.src.valid_cols));
        level.after_barrier = rows < r.src.valid_rows;
        add_pass(instruction, level);
        add_chain(instruction, pass_over_bytes(VectorOp::Add, row_bytes(r.src)), rows % 2);
    }
    add_chain(instruction, pass_over_bytes(VectorOp::Copy, row_bytes(r.dst)), 1);
}

void describe_columns_in_registers(const Call& call, Instruction& instruction, const ColumnReduction& r) {
    instruction.reads(r.src);
    instruction.writes(r.dst);
    const VectorOp op = r.op == BinaryOp::Multiply ? VectorOp::Multiply : VectorOp::Add;
    add_pass(instruction, pass_over(call.vector_unit(), op, r.src, false));
}

void reduce_columns(const Call& call, BinaryOp op) {
    const Tile dst = call.tile(0);
    const Tile src = call.tile(1);
    require_type(call, src, column_reduction_types(op));
    if (!require_vec_tiles(call) || !require_same_type(call, dst, src) || !require_row_major(call, src) ||
        !require_result_per_column(call, dst, src)) {
        return;
    }
    Instruction instruction = vector_instruction(src.type);
    if (src.is_empty()) return call.emit(std::move(instruction));

    const bool in_registers = call.vector_unit() == VectorUnit::Registers;
    const bool has_tmp = call.is_tile(2);
    const bool as_tree = has_tmp && call.scalar(3).bits != 0;
    const Tile results = view(dst, 1, src.valid_cols);
    const ColumnReduction r{op, results, valid_view(src)};
    ColumnOrder order = in_registers ? ColumnOrder::PairByPair : ColumnOrder::RowByRow;
    if (as_tree) {
        order = in_registers ? ColumnOrder::TreeOddToLast : ColumnOrder::TreeOddToFirst;
        describe_tree(call, instruction, r);
    } else if (in_registers) {
        describe_columns_in_registers(call, instruction, r);
    } else {
        describe_row_by_row(call, instruction, r);
    }
    // The copy fills the last block of dst.
    const int64_t excess = as_copied(call.vector_unit(), results).valid_cols - results.valid_cols;
    const std::span<Access> tail =
        instruction.writes(results, results.block(0, results.valid_cols, 1, excess), Access::Role::Padding);
    if (as_tree && src.valid_rows > 1) starting_late(tail);
    element_aligned(tail);
    const bool only_copies = op == BinaryOp::Add && !has_tmp && src.valid_rows == 1;
    if (!in_registers && !only_copies) end_with_barrier(instruction);

    instruction.execute = [r, order](const Memory& memory) {
        store_values(memory, r.dst, reduce_each_column(memory, r.src, r.op, order));
    };
    instruction.propagate = [r](const Memory&, Definedness& definedness) {
        propagate_down_columns(definedness, r.dst, r.src);
    };
    call.emit(std::move(instruction));
}

template <BinaryOp kOp>
void lower_column_reduction(Call& call) {
    reduce_columns(call, kOp);
}

const Registration kRegistered{{"TCOLSUM", lower_column_reduction<BinaryOp::Add>},
                               {"TCOLMAX", lower_column_reduction<BinaryOp::Maximum>},
                               {"TCOLMIN", lower_column_reduction<BinaryOp::Minimum>},
                               {"TCOLPROD", lower_column_reduction<BinaryOp::Multiply>}};

}  // namespace
}  // namespace aicsim::isa
