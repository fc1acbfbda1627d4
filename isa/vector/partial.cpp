// TPARTADD, TPARTMUL, TPARTMAX and TPARTMIN (dst, src0, src1), and TPARTARGMAX and TPARTARGMIN, which carry
// three tiles of positions along. One source has the valid shape of dst. The other may be smaller, and
// outside it the larger one is copied.
#include "isa/numbers/arithmetic.hpp"
#include "isa/registry.hpp"
#include "isa/vector/moves.hpp"
#include "isa/vector/reduction_order.hpp"
#include "isa/vector/routine.hpp"
#include "isa/vector/taint.hpp"

namespace aicsim::isa {
namespace {

// Views of three operands that follow one another in the call.
struct Partial {
    Tile dst, large, small;
    std::array<Tile, 2> sources;  // where both are valid
    Move excess{};

    [[nodiscard]] Tile shared() const { return view(dst, sources[0].valid_rows, sources[0].valid_cols); }
};

// a2a3 copies whole blocks, and whole rows between tiles of one pitch.
Move declare_excess(Instruction& instruction, const Partial& p, int64_t first_row) {
    const int64_t end =
        p.dst.cols == p.large.cols ? p.dst.cols : as_copied(VectorUnit::Repeats, p.dst).valid_cols;
    const auto excess = [&](const Tile& tile) {
        return shifted(view(tile, tile.valid_rows - first_row, end - tile.valid_cols), first_row,
                       tile.valid_cols);
    };
    const Tile to = excess(p.dst);
    const Tile from = excess(p.large);
    element_aligned(instruction.reads(from, from.valid_block(), Access::Role::Padding));
    element_aligned(instruction.writes(to));
    return move_rows(to, from);
}

// Checks the operands from `first` on, and declares their accesses and their copy.
std::optional<Partial> declare_partial(const Call& call, Instruction& instruction, size_t first) {
    const Tile dst = call.tile(first);
    const std::array<Tile, 2> given{call.tile(first + 1), call.tile(first + 2)};
    for (const Tile& tile : {dst, given[0], given[1]}) {
        if (!require_same_type(call, tile, dst) || !require_row_major(call, tile)) return std::nullopt;
    }
    const size_t large = same_valid_shape(given[0], dst) ? 0 : 1;
    const Tile small = valid_view(given[1 - large]);
    const bool nested = same_valid_shape(given[large], dst) && small.valid_rows <= dst.valid_rows &&
                        small.valid_cols <= dst.valid_cols;
    if (!require(call, nested, "one source with the valid shape of its result, and the other no larger")) {
        return std::nullopt;
    }
    const auto shared = [&](const Tile& tile) { return view(tile, small.valid_rows, small.valid_cols); };
    Partial p{valid_view(dst), valid_view(given[large]), small, {shared(given[0]), shared(given[1])}};
    const bool copies_first = call.vector_unit() == VectorUnit::Repeats && small.valid_cols < dst.valid_cols;
    require_same_or_apart(call, p.dst, p.large);
    if (copies_first) {
        require_apart(call, p.dst, small, "the larger source is copied to it before the smaller one is read");
    } else {
        require_same_or_apart(call, p.dst, small);
    }
    instruction.reads(p.large);
    instruction.reads(small);
    instruction.writes(p.dst);
    const int64_t copied_rows = dst.valid_rows - (copies_first ? 0 : small.valid_rows);
    if (!same_valid_shape(small, dst)) {
        add_pass(instruction,
                 pass_over(call.vector_unit(), VectorOp::Copy, view(dst, copied_rows, dst.valid_cols)));
        if (call.vector_unit() == VectorUnit::Repeats && p.dst.address != p.large.address)
            p.excess = declare_excess(instruction, p, dst.valid_rows - copied_rows);
    }
    return p;
}

// Says of every access to the operand whether it follows or precedes the instruction's inner barriers.
void place(Instruction& instruction, const Tile& operand, bool Access::*side) {
    for (Access& access : instruction.accesses) access.*side |= access.operand == operand.operand;
}

AcceptedTypes partial_types(BinaryOp op) {
    return {types::kFloatHalf | types::kSigned16And32,
            types::kFloats | (op == BinaryOp::Multiply ? types::kIntegersTo32 : types::kIntegers)};
}

void combine_partly(const Call& call, BinaryOp op) {
    const Tile dst = call.tile(0);
    require_type(call, dst, partial_types(op));
    if (!require_vec_tiles(call)) return;
    Instruction instruction = vector_instruction(dst.type);
    if (dst.is_empty()) return call.emit(std::move(instruction));
    const std::optional<Partial> declared = declare_partial(call, instruction, 0);
    if (!declared) return;

    const Partial& p = *declared;
    const Tile shared = p.shared();
    VectorPass pass =
        pass_over(call.vector_unit(), op == BinaryOp::Multiply ? VectorOp::Multiply : VectorOp::Add, shared);
    pass.after_barrier = call.vector_unit() == VectorUnit::Repeats && shared.valid_cols < dst.valid_cols;
    if (!shared.is_empty()) add_pass(instruction, pass);
    if (pass.after_barrier) {
        place(instruction, p.small, &Access::starts_after_barrier);
        place(instruction, p.large, &Access::ends_before_barrier);
    }
    set_moves(instruction, dst.type, Moves{move_rows(p.dst, p.large), p.excess});
    instruction.execute = [=, copy = std::move(instruction.execute)](const Memory& memory) {
        Values results(shared.valid_rows * row_bytes(shared));
        for (int64_t row = 0; row < shared.valid_rows; ++row) {
            combine(op, shared.type, &results[row * row_bytes(shared)], memory.at(p.sources[0], row, 0),
                    memory.at(p.sources[1], row, 0), shared.valid_cols);
        }
        copy(memory);
        store_values(memory, shared, results);
    };
    also_propagate(instruction, [=](const Memory&, Definedness& definedness) {
        propagate_elementwise(definedness, shared, p.sources);
    });
    call.emit(std::move(instruction));
}

// Of equal values, that of src0 wins.
Moves choose(const Memory& memory, const Partial& values, const Partial& positions, bool largest) {
    Moves moves{move_rows(values.dst, values.large), move_rows(positions.dst, positions.large), values.excess,
                positions.excess};
    const Tile shared = values.shared();
    for (int64_t row = 0; row < shared.valid_rows; ++row) {
        for (int64_t col = 0; col < shared.valid_cols; ++col) {
            const auto value = [&](size_t side) {
                return decode_float(shared.type,
                                    load_element(shared.type, memory.at(values.sources[side], row, col)));
            };
            const size_t side = (largest ? value(0) >= value(1) : value(0) <= value(1)) ? 0 : 1;
            for (const Partial* p : {&values, &positions}) {
                moves.push_back({p->dst.address_of(row, col), p->sources[side].address_of(row, col),
                                 p->dst.element_bytes()});
            }
        }
    }
    return moves;
}

// Each repeat is compared, and after a barrier selected twice. Columns that only one source has are copied
// first, and such rows last.
void place_around_barriers(Instruction& instruction, const Partial& values, const Partial& positions) {
    const bool copies_first = values.small.valid_cols < values.dst.valid_cols;
    place(instruction, positions.small, &Access::starts_after_barrier);
    if (!copies_first) {
        for (const Tile& tile : {values.dst, positions.dst, positions.large})
            place(instruction, tile, &Access::starts_after_barrier);
    }
    if (copies_first || same_valid_shape(values.small, values.dst)) return end_with_barrier(instruction);
    for (const Tile& tile : {values.small, positions.small})
        place(instruction, tile, &Access::ends_before_barrier);
}

void choose_partly(const Call& call, bool largest) {
    const Tile dst = call.tile(0);
    const TypeSet position_types =
        types::kIntegers32 | (dst.type == Type::F16 ? types::kIntegers16 : TypeSet{});
    if (!require_vec_tiles(call) || !require_type(call, dst, {types::kFloatHalf, types::kFloatHalf}) ||
        !require_type(call, call.tile(3), {position_types, position_types})) {
        return;
    }
    Instruction instruction = vector_instruction(dst.type);
    if (dst.is_empty()) return call.emit(std::move(instruction));
    for (size_t i = 0; i < 3; ++i) {
        if (!require(call, same_valid_shape(call.tile(i), call.tile(i + 3)),
                     "each tile of positions to have the valid shape of its tile of values")) {
            return;
        }
    }
    const std::optional<Partial> values = declare_partial(call, instruction, 0);
    const std::optional<Partial> positions = values ? declare_partial(call, instruction, 3) : std::nullopt;
    if (!positions) return;

    const Tile shared = values->shared();
    const VectorPass compare = pass_over(VectorUnit::Registers, VectorOp::Compare, shared, false);
    if (call.vector_unit() == VectorUnit::Registers) {
        add_pass(instruction, compare);
        add_pass(instruction, {VectorOp::Select, 2 * compare.repeats});
    } else if (!shared.is_empty()) {
        add_chain(instruction, {VectorOp::Compare}, compare.repeats);
        add_chain(instruction, {VectorOp::Select, 2, 2}, compare.repeats);
        place_around_barriers(instruction, *values, *positions);
    }
    set_moves(instruction, dst.type,
              [=](const Memory& memory) { return choose(memory, *values, *positions, largest); });
    also_propagate(instruction, [=](const Memory&, Definedness& definedness) {
        propagate_elementwise(definedness, shared, values->sources);
        propagate_elementwise(definedness, positions->shared(), values->sources);
    });
    call.emit(std::move(instruction));
}

template <BinaryOp kOp>
void lower_partial(Call& call) {
    combine_partly(call, kOp);
}

template <bool kLargest>
void lower_partial_choice(Call& call) {
    choose_partly(call, kLargest);
}

const Registration kRegistered{
    {"TPARTADD", lower_partial<BinaryOp::Add>},     {"TPARTMUL", lower_partial<BinaryOp::Multiply>},
    {"TPARTMAX", lower_partial<BinaryOp::Maximum>}, {"TPARTMIN", lower_partial<BinaryOp::Minimum>},
    {"TPARTARGMAX", lower_partial_choice<true>},    {"TPARTARGMIN", lower_partial_choice<false>}};

}  // namespace
}  // namespace aicsim::isa
