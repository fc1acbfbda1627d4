// TROWEXPAND{ADD,SUB,...} and TCOLEXPAND{ADD,SUB,...}: element-wise arithmetic in which one source, the
// factor, is repeated along the rows or down the columns. The other has the valid shape of dst.
#include "aicsim/options.hpp"
#include "isa/numbers/arithmetic.hpp"
#include "isa/registry.hpp"
#include "isa/vector/routine.hpp"
#include "isa/vector/taint.hpp"

namespace aicsim::isa {
namespace {

// Where a2a3 spreads a column into blocks when the call has no tmp.
constexpr uint64_t kScratchAddress = 184 * 1024;
constexpr int64_t kBroadcastGroup = 8;
// A column of more than 255 rows is spread this many at a time.
constexpr int64_t kRowsPerBatch = 240;

struct Operation {
    BinaryOp op;
    bool then_exp = false;
};

// Element (row, col) of `full` meets element (row, col mod its width) of `factor`. All three are views.
struct Expansion {
    Operation operation;
    Tile dst, full, factor;
    bool factor_first;
};

AcceptedTypes expansion_types(Operation operation) {
    if (operation.then_exp) return {types::kFloatHalf, types::kFloatHalf};
    return {types::kFloatHalf | (operation.op == BinaryOp::Divide ? TypeSet{} : types::kSigned16And32),
            types::kFloats | types::kIntegersTo32};
}

void compute_expansion(const Memory& memory, const Expansion& e, Subnormals subnormals, Subnormals in_exp) {
    const Type type = e.dst.type;
    const int64_t count = e.dst.valid_cols;
    const int64_t period = row_bytes(e.factor);
    const bool one_row = e.factor.cols == 0;
    // The factors are taken first, because dst may overlap them.
    std::vector<std::byte> factors((one_row ? 1 : e.dst.valid_rows) * period);
    for (int64_t at = 0; at < std::ssize(factors); at += period) {
        std::memcpy(&factors[at], memory.at(e.factor, at / period, 0), period);
    }
    std::vector<std::byte> repeated;
    for (int64_t row = 0; row < e.dst.valid_rows; ++row) {
        const std::byte* values = &factors[one_row ? 0 : row * period];
        Source factor = values;
        if (e.factor.valid_cols == 1) {
            factor = Source::constant(load_element(type, values));
        } else if (e.factor.valid_cols < count) {
            repeated.clear();
            while (std::ssize(repeated) < row_bytes(e.dst))
                repeated.insert(repeated.end(), values, values + period);
            factor = repeated.data();
        }
        const Source full = memory.at(e.full, row, 0);
        std::byte* dst = memory.at(e.dst, row, 0);
        combine(e.operation.op, type, dst, e.factor_first ? factor : full, e.factor_first ? full : factor,
                count, subnormals);
        if (e.operation.then_exp) transform(UnaryOp::Exp, type, dst, dst, count, in_exp);
    }
}

void propagate(Definedness& definedness, const Expansion& e) {
    propagate_elementwise(definedness, e.dst, {&e.full, 1});
    for (int64_t row = 0; row < e.dst.valid_rows; ++row) {
        if (taint_of_run(definedness, e.factor, row, 0, e.factor.valid_cols) == 0) continue;
        for (int64_t col = 0; col < e.dst.valid_cols; ++col) {
            definedness.mark(e.dst, row, col, definedness.of(e.factor, row, col % e.factor.valid_cols));
        }
    }
}

VectorPass arithmetic_pass(VectorUnit vector_unit, const Expansion& e) {
    VectorOp op = VectorOp::Add;
    if (e.operation.op == BinaryOp::Multiply) op = VectorOp::Multiply;
    if (e.operation.op == BinaryOp::Divide) op = VectorOp::Divide;
    VectorPass pass = pass_by_row(op, e.dst);
    // a2a3 runs down the rows, a column of repeats at a time, unless going along them takes fewer issues.
    pass.issues = vector_unit == VectorUnit::Registers
                      ? 1
                      : std::min(pass.issues, divide_up(pass.repeats, pass.issues));
    return pass;
}

// Adds what all forms share to the accesses of the factor. `late` says that a barrier comes first.
void emit_expansion(const Call& call, Instruction&& instruction, const Expansion& e, bool late) {
    const VectorUnit vector_unit = call.vector_unit();
    require_same_or_apart(call, e.dst, e.full);
    instruction.reads(e.full);
    const bool exp_apart = e.operation.then_exp && vector_unit == VectorUnit::Repeats;
    if (exp_apart) end_with_barrier(instruction);
    instruction.writes(e.dst);
    if (late) starting_late({&instruction.accesses.back() - 1, 2});

    VectorPass pass = arithmetic_pass(vector_unit, e);
    pass.after_barrier = late;
    add_pass(instruction, pass);
    if (e.operation.then_exp) add_pass(instruction, {VectorOp::Exp, pass.repeats, pass.issues, exp_apart});

    const bool precise =
        call.option("DivAlgorithm", pto::DivAlgorithm::DEFAULT) != pto::DivAlgorithm::DEFAULT;
    const Subnormals subnormals = precise ? Subnormals::Keep : usual_subnormals(vector_unit, e.operation.op);
    instruction.execute = [=](const Memory& memory) {
        compute_expansion(memory, e, subnormals, usual_subnormals(vector_unit, UnaryOp::Exp));
    };
    instruction.propagate = [e](const Memory&, Definedness& definedness) { propagate(definedness, e); };
    call.emit(std::move(instruction));
}

// The library tells the sources apart by their valid shapes. The factor is left as the user's tile.
std::optional<Expansion> sort_operands(const Call& call, Operation operation, bool along_rows) {
    const Tile dst = call.tile(0);
    const Tile src0 = call.tile(1);
    const Tile src1 = call.tile(2);
    require_type(call, dst, expansion_types(operation));
    if (!require_vec_tiles(call) || !require_same_type(call, src0, dst) ||
        !require_same_type(call, src1, dst) || !require_row_major(call, dst)) {
        return std::nullopt;
    }
    if (dst.is_empty()) {
        call.emit(vector_instruction(dst.type));
        return std::nullopt;
    }
    const bool both = same_valid_shape(src0, dst) && same_valid_shape(src1, dst);
    const bool factor_first =
        both && along_rows ? row_pitch(src0) < row_pitch(src1) : !same_valid_shape(src0, dst);
    const Tile& full = factor_first ? src1 : src0;
    require(call, same_valid_shape(full, dst),
            "$1 or $2 to have the valid shape of $0; otherwise it takes $1 as the one to repeat");
    if (!require_row_major(call, full)) return std::nullopt;
    return Expansion{operation, valid_view(dst), view(full, dst.valid_rows, dst.valid_cols),
                     factor_first ? src0 : src1, factor_first};
}

// a2a3 first turns each value of the column into a block, in tmp or in its own scratch area.
void spread_column(const Call& call, Instruction& instruction, const Expansion& e) {
    const int64_t rows = e.dst.valid_rows;
    const int64_t spread_rows = round_up(rows, kBroadcastGroup);
    const bool has_tmp = call.is_tile(3);
    Tile blocks = has_tmp ? retyped(call.tile(3), e.dst.type) : e.dst;
    blocks = run_view(blocks, (rows > 255 ? kRowsPerBatch : spread_rows) * elements_per_block(e.dst));
    if (has_tmp) {
        require_apart(call, blocks, e.full, "it is written before the source is read");
        require_apart(call, blocks, e.dst, "it is read until the last row is written");
        if (rows > kBroadcastGroup)
            require_apart(call, blocks, e.factor, "it is written as the source is read");
    } else {
        blocks.address = kScratchAddress;
        blocks.operand = -1;
        blocks.assigned_at = 0;
        if (overlap(blocks, e.full) || overlap(blocks, e.dst) ||
            (rows > kBroadcastGroup && overlap(blocks, e.factor))) {
            call.object_to(rule::kOperandOverlap,
                           "an operand lies at UB offset 184 KiB, where this instruction keeps scratch data",
                           "keep tiles below 0x2e000, or pass a tmp tile as the fourth operand");
        }
    }
    instruction.writes(blocks, blocks.valid_block(),
                       has_tmp ? Access::Role::Temporary : Access::Role::HiddenScratch);
    ending_early(instruction.reads(e.factor));
    ending_early(element_aligned(
        instruction.reads(e.factor, e.factor.block(rows, 0, spread_rows - rows, 1), Access::Role::Padding)));
    add_pass(instruction, {VectorOp::Broadcast, static_cast<uint32_t>(spread_rows / kBroadcastGroup)});
}

void expand_along_rows(const Call& call, Operation operation) {
    std::optional<Expansion> e = sort_operands(call, operation, true);
    if (!e) return;
    const Tile given = e->factor;
    const int64_t rows = e->dst.valid_rows;
    const int64_t block = elements_per_block(given);
    const bool by_repeats = call.vector_unit() == VectorUnit::Repeats;
    const bool in_blocks = given.is_row_major() && !(by_repeats && call.is_tile(3));
    expect(call, given.valid_rows >= rows, "a valid row in the repeated source for each one in $0");

    Instruction instruction = vector_instruction(given.type);
    if (in_blocks) {
        e->factor = view(given, rows, std::min<int64_t>(block, e->dst.valid_cols), block);
        require(call, given.valid_cols >= e->factor.valid_cols && (rows == 1 || given.cols == block),
                "the repeated source to be a column-major column, or row-major with valid rows of exactly "
                "32 bytes: it takes one whole block for each row");
        instruction.reads(e->factor);
    } else {
        require(call, !given.is_row_major() || rows == 1,
                "a column-major column to repeat when it has a tmp");
        e->factor = view(given, rows, 1, by_repeats ? 1 : given.cols);
        if (!by_repeats) element_aligned(instruction.reads(e->factor));
    }
    const bool spreads = by_repeats && !in_blocks;
    if (spreads) spread_column(call, instruction, *e);
    if (!spreads || rows > 255) require_rows_read_first(call, e->dst, e->factor);
    emit_expansion(call, std::move(instruction), *e, spreads);
}

void expand_down_columns(const Call& call, Operation operation) {
    std::optional<Expansion> e = sort_operands(call, operation, false);
    if (!e) return;
    const Tile given = e->factor;
    const int64_t given_count = given.is_row_major() ? given.valid_cols : given.valid_rows;
    expect(call, given_count >= e->dst.valid_cols,
           "a valid column in the repeated source for each one in $0");
    const Tile line = run_view(given, e->dst.valid_cols);
    require_apart(call, view(e->dst, e->dst.valid_rows - 1, e->dst.valid_cols), line,
                  "the source is read again for each row");
    e->factor = view(given, e->dst.valid_rows, e->dst.valid_cols, 0);

    Instruction instruction = vector_instruction(given.type);
    instruction.reads(line);
    emit_expansion(call, std::move(instruction), *e, false);
}

template <BinaryOp kOp, bool kThenExp = false>
void lower_rows(Call& call) {
    expand_along_rows(call, {kOp, kThenExp});
}

template <BinaryOp kOp, bool kThenExp = false>
void lower_columns(Call& call) {
    expand_down_columns(call, {kOp, kThenExp});
}

const Registration kRegistered{{"TROWEXPANDADD", lower_rows<BinaryOp::Add>},
                               {"TROWEXPANDSUB", lower_rows<BinaryOp::Subtract>},
                               {"TROWEXPANDMUL", lower_rows<BinaryOp::Multiply>},
                               {"TROWEXPANDDIV", lower_rows<BinaryOp::Divide>},
                               {"TROWEXPANDMAX", lower_rows<BinaryOp::Maximum>},
                               {"TROWEXPANDMIN", lower_rows<BinaryOp::Minimum>},
                               {"TROWEXPANDEXPDIF", lower_rows<BinaryOp::Subtract, true>},
                               {"TCOLEXPANDADD", lower_columns<BinaryOp::Add>},
                               {"TCOLEXPANDSUB", lower_columns<BinaryOp::Subtract>},
                               {"TCOLEXPANDMUL", lower_columns<BinaryOp::Multiply>},
                               {"TCOLEXPANDDIV", lower_columns<BinaryOp::Divide>},
                               {"TCOLEXPANDMAX", lower_columns<BinaryOp::Maximum>},
                               {"TCOLEXPANDMIN", lower_columns<BinaryOp::Minimum>},
                               {"TCOLEXPANDEXPDIF", lower_columns<BinaryOp::Subtract, true>}};

}  // namespace
}  // namespace aicsim::isa
