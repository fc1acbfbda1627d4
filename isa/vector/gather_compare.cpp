// The comparing TGATHER (dst, src, thresholds, counts, tmp, offset): for each row, the positions of the
// elements that equal or exceed its threshold, and how many they are.
#include "aicsim/options.hpp"
#include "isa/numbers/values.hpp"
#include "isa/registry.hpp"
#include "isa/vector/routine.hpp"
#include "isa/vector/taint.hpp"

namespace aicsim::isa {
namespace {

struct Selection {
    Tile dst, src, thresholds, counts;  // all but dst are views
    VectorUnit vector_unit;
    bool greater;
    int64_t first_position, positions_per_row;

    // a5 compares all but half as unsigned integers, and rounds a float first.
    [[nodiscard]] double compared(uint64_t bits) const {
        if (vector_unit == VectorUnit::Repeats || src.type == Type::F16) return decode_number(src.type, bits);
        return static_cast<double>(
            src.type == Type::F32 ? convert_value(Type::I32, Type::F32, bits) & 0xffffffff : bits);
    }

    [[nodiscard]] double threshold(const Memory& memory, int64_t row) const {
        const uint64_t bits = load_element(thresholds.type, memory.at(thresholds, row, 0));
        const Type as_signed = thresholds.element_bytes() == 2 ? Type::I16 : Type::I32;
        if (vector_unit == VectorUnit::Repeats) return compared(convert_value(src.type, as_signed, bits));
        return src.type == Type::F16 ? decode_number(Type::I16, bits & 0xffff) : static_cast<double>(bits);
    }

    [[nodiscard]] std::vector<uint32_t> positions(const Memory& memory, int64_t row) const {
        const double limit = threshold(memory, row);
        std::vector<uint32_t> found;
        for (int64_t col = 0; col < src.valid_cols; ++col) {
            const double value = compared(load_element(src.type, memory.at(src, row, col)));
            if (greater ? value > limit : value == limit) {
                found.push_back(static_cast<uint32_t>(first_position + row * positions_per_row + col));
            }
        }
        return found;
    }

    [[nodiscard]] Tile results(const Memory& memory, int64_t row) const {
        return run_view(shifted(dst, row, 0), std::ssize(positions(memory, row)));
    }
};

void set_selection(Instruction& instruction, const Selection& s) {
    instruction.add_indexed_accesses = [s](const Memory& memory, Instruction& self) {
        for (int64_t row = 0; row < s.src.valid_rows; ++row) {
            for (Access& access : self.writes(s.results(memory, row))) {
                access.starts_after_barrier = self.inner_barrier;
            }
        }
    };
    instruction.execute = [s](const Memory& memory) {
        std::vector<std::vector<uint32_t>> rows;
        rows.reserve(std::max(s.src.valid_rows, 0));
        for (int64_t row = 0; row < s.src.valid_rows; ++row) rows.push_back(s.positions(memory, row));
        for (int64_t row = 0; row < s.src.valid_rows; ++row) {
            for (size_t i = 0; i < rows[row].size(); ++i) {
                store_element(Type::U32, memory.at(s.dst, row, 0), i, rows[row][i]);
            }
            // a5 counts bytes.
            const uint64_t count =
                rows[row].size() * (s.vector_unit == VectorUnit::Registers ? sizeof(uint32_t) : 1);
            store_element(s.counts.type, memory.at(s.counts, row, 0), 0, count);
        }
    };
    instruction.propagate = [s](const Memory& memory, Definedness& definedness) {
        for (int64_t row = 0; row < s.src.valid_rows; ++row) {
            const Taint taint = either(definedness.of(s.thresholds, row, 0),
                                       taint_of_run(definedness, s.src, row, 0, s.src.valid_cols));
            if (taint == 0) continue;
            const Tile results = s.results(memory, row);
            definedness.mark(Space::Ub, results.address, row_bytes(results), taint);
            definedness.mark(s.counts, row, 0, taint);
        }
    };
}

// a2a3 keeps the comparison's bits in tmp, and after tmp's end every position and the converted thresholds.
// The scalar unit writes the positions, and copies int32 thresholds, without waiting for any pipe.
void describe_by_repeats(const Call& call, Instruction& instruction, const Selection& s) {
    const Tile tmp = retyped(call.tile(4), Type::U8);
    const Tile src = call.tile(1);
    const int64_t elements = int64_t{src.rows} * src.cols;
    const int64_t lanes = elements_per_repeat(src);
    const bool converts = is_float(src.type);
    const Tile bits = view(tmp, s.src.valid_rows, round_up<int64_t>(s.src.valid_cols, lanes) / 8, tmp.cols);
    const Tile positions = shifted(run_view(tmp, 4 * elements), 0, int64_t{tmp.rows} * tmp.cols);
    const int64_t thresholds = converts ? round_up<int64_t>(s.src.valid_rows, lanes) : src.rows;
    const Tile converted = shifted(run_view(positions, thresholds * src.element_bytes()), 0, 4 * elements);
    for (const Tile& part : {bits, positions, converted}) {
        if (!require_apart(call, part, s.src,
                           "it is written, past its own end too, before the source is read"))
            break;
    }

    Instruction numbering = scalar_loop(elements);
    numbering.hidden = true;
    element_aligned(uses_temporary(numbering, positions));
    if (!converts)
        element_aligned(numbering.reads(s.thresholds, s.thresholds.valid_block(), Access::Role::Temporary));
    element_aligned(uses_temporary(converts ? instruction : numbering, converted));
    call.emit(std::move(numbering));
    call.emit_hidden_flag_pair(Pipe::S, Pipe::V);

    for (Access& access : instruction.accesses)
        access.starts_after_barrier = access.operand == src.operand || access.operand == s.counts.operand;
    starting_late(uses_temporary(instruction, bits));
    add_chain(instruction, pass_over_bytes(VectorOp::CompareScalar, row_bytes(s.src)), s.src.valid_rows);
    add_pass(instruction, after_barrier(pass_by_row(VectorOp::Select, retyped(s.src, Type::U32))));
}

// a2a3's scalar unit fetches each count from V and stores it, with no flag after.
void store_counts(const Call& call, const Tile& counts) {
    call.emit_hidden_flag_pair(Pipe::V, Pipe::S);
    Instruction stores = last_step_on(counts, {});
    stores.pipe = Pipe::S;
    stores.work = scalar_loop(counts.valid_rows).work;
    call.emit(std::move(stores));
}

void lower_comparing_gather(Call& call) {
    const Tile dst = call.tile(0);
    const Tile src = call.tile(1);
    const bool in_registers = call.vector_unit() == VectorUnit::Registers;
    const auto mode = call.option("CmpMode", pto::CmpMode::EQ);
    const bool greater = mode == pto::CmpMode::GT;
    constexpr TypeSet kThresholds = types::kIntegers16 | types::kIntegers32;
    if (!require(call, greater || mode == pto::CmpMode::EQ, "CmpMode::GT or CmpMode::EQ") ||
        !require_type(call, dst, {types::kIntegers32, types::kIntegers32}) ||
        !require_type(call, src,
                      {types::kFloatHalf | (greater ? TypeSet{} : TypeSet{Type::I32}),
                       types::kFloatHalf | types::kIntegersTo32}) ||
        !require_type(call, call.tile(2), {kThresholds, {Type::U16, Type::U32}}) ||
        !require_row_major(call, dst) || !require_row_major(call, src)) {
        return;
    }
    const bool ignores_mode = in_registers && greater && src.type == Type::U16;
    expect(call, !ignores_mode, "int16 in place of uint16 for CmpMode::GT: it compares uint16 for equality");
    // a5 numbers the lanes of whole steps, and masks the last step only for 32-bit elements.
    const int64_t lanes = round_up<int64_t>(src.valid_cols, src.element_bytes() == 1 ? 128 : 64);
    const Tile rows =
        view(src, src.valid_rows, in_registers && src.element_bytes() < 4 ? lanes : src.valid_cols);
    const auto per_row = [&](size_t operand) { return view(call.tile(operand), rows.valid_rows, 1, 1); };
    const Selection s{dst,
                      rows,
                      per_row(2),
                      per_row(3),
                      call.vector_unit(),
                      greater && !ignores_mode,
                      call.integer(5),
                      in_registers ? lanes : src.cols};

    Instruction instruction = vector_instruction(src.type);
    instruction.reads(s.src);
    element_aligned(instruction.reads(s.thresholds));
    element_aligned(instruction.writes(s.counts));
    if (in_registers) {
        add_pass(instruction,
                 pass_over(VectorUnit::Registers, VectorOp::Compare, retyped(rows, Type::U32), false));
        add_pass(instruction,
                 pass_over(VectorUnit::Registers, VectorOp::Select, retyped(rows, Type::U32), false));
    } else {
        describe_by_repeats(call, instruction, s);
    }
    set_selection(instruction, s);
    call.emit(std::move(instruction));
    if (!in_registers) store_counts(call, s.counts);
}

const Registration kRegistered{{"TGATHER.compare", lower_comparing_gather}};

}  // namespace
}  // namespace aicsim::isa
