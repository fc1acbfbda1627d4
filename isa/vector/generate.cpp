// Tiles made from nothing: TCI counts, TTRI draws a triangle of ones.
#include "isa/numbers/arithmetic.hpp"
#include "isa/registry.hpp"
#include "isa/vector/routine.hpp"

namespace aicsim::isa {
namespace {

// The bytes of tmp that a2a3 writes, whatever its size. For 32-bit elements it makes eight repeats of
// positions where one would do.
std::vector<Tile> parts_of_tmp(const Tile& tmp, const Tile& dst, bool whole_repeat) {
    const auto part = [&](int64_t offset, int64_t bytes) { return shifted(run_view(tmp, bytes), 0, offset); };
    if (dst.element_bytes() == 2) return {part(0, 576), part(1024, 128), part(1536, 256)};
    return {part(0, 256), part(512, whole_repeat ? 2048 : std::max<int64_t>(32, row_bytes(dst)))};
}

// a2a3 builds the first repeat in tmp, in about six dependent steps, and adds the start to it.
void describe_count_from_tmp(const Call& call, Instruction& instruction, const Tile& dst) {
    const bool whole_repeat = dst.valid_cols >= elements_per_repeat(dst);
    const std::vector<Tile> parts = parts_of_tmp(retyped(call.tile(2), Type::U8), dst, whole_repeat);
    for (const Tile& part : parts) {
        const std::span<Access> accesses = ending_early(uses_temporary(instruction, part));
        if (&part != &parts.front()) starting_late(accesses);
    }
    if (whole_repeat) {
        require_apart(call, run_view(parts.back(), kRepeatBytes), dst,
                      "it is read until the last element is written");
    }
    starting_late(instruction.writes(dst));
    add_pass(instruction, {VectorOp::Fill, 8, 8});
    add_chain(instruction, {VectorOp::Add}, 5);
    VectorPass offsets = pass_over_bytes(VectorOp::WithScalar, row_bytes(dst));
    offsets.issues = std::max(offsets.repeats, 1U);
    add_chain(instruction, offsets, 1);
}

// Without a tmp it is a scalar loop.
void lower_count(Call& call) {
    const Tile given = call.tile(0);
    constexpr TypeSet kIntegers = types::kIntegers16 | types::kIntegers32;
    const TypeSet floats = call.is_tile(2) ? TypeSet{} : types::kFloats;
    if (!require_vec_tiles(call) || !require_type(call, given, {kIntegers | floats, kIntegers})) return;
    require(call, given.rows == 1, "$0 to have one row");
    const Tile dst = run_view(given, given.valid_cols);
    const bool descending = call.option("Descending", false);
    uint64_t start = scalar_as(dst.type, call.scalar(1));

    Instruction instruction = call.is_tile(2) ? vector_instruction(dst.type) : scalar_loop(dst.valid_cols);
    if (!call.is_tile(2)) {
        element_aligned(instruction.writes(dst));
    } else if (call.vector_unit() == VectorUnit::Registers) {
        instruction.writes(dst);
        add_pass(instruction, pass_over_bytes(VectorOp::Fill, row_bytes(dst)));
    } else {
        describe_count_from_tmp(call, instruction, dst);
        if (descending) {
            expect(call, start == 0, "a start of 0 to count down with a tmp: it counts up and then negates");
            start = -start;
            add_chain(instruction, pass_over_bytes(VectorOp::WithScalar, row_bytes(dst)), 1);
        } else {
            end_with_barrier(instruction);
        }
    }
    instruction.execute = [=](const Memory& memory) {
        for (int64_t i = 0; i < dst.valid_cols; ++i) {
            const uint64_t step = convert_value(dst.type, Type::I64, descending ? -i : i);
            store_element(dst.type, memory.at(dst, 0, 0), i, step);
        }
        std::byte* run = memory.at(dst, 0, 0);
        combine(BinaryOp::Add, dst.type, run, run, Source::constant(start), dst.valid_cols);
    };
    call.emit(std::move(instruction));
}

void lower_triangle(Call& call) {
    if (!require_vec_tiles(call) || !require_row_major(call, call.tile(0))) return;
    const Tile dst = valid_view(call.tile(0));
    require_type(
        call, dst,
        {types::kFloatHalf | types::kIntegers16 | types::kIntegers32, types::kFloats | types::kIntegers});
    const int64_t diagonal = static_cast<int32_t>(call.integer(1));
    const bool upper = call.option("UpperOrLower", false);

    Instruction instruction = vector_instruction(dst.type);
    instruction.writes(dst);
    if (call.vector_unit() == VectorUnit::Registers) {
        const VectorPass fill = pass_over(VectorUnit::Registers, VectorOp::Fill, dst, false);
        add_pass(instruction, {fill.op, 2 * fill.repeats});
    } else if (!dst.is_empty()) {
        const VectorPass fill = pass_over_bytes(VectorOp::Fill, row_bytes(dst));
        add_pass(instruction, fill);
        add_chain(instruction, fill, 2 * int64_t{dst.valid_rows} - 1);
        end_with_barrier(instruction);
    }
    instruction.execute = [=](const Memory& memory) {
        const uint64_t one = convert_value(dst.type, Type::I32, 1);
        for (int64_t row = 0; row < dst.valid_rows; ++row) {
            const int64_t left = std::clamp<int64_t>(row + diagonal + (upper ? 0 : 1), 0, dst.valid_cols);
            fill_run(dst.type, memory.at(dst, row, 0), upper ? 0 : one, left);
            fill_run(dst.type, memory.at(dst, row, left), upper ? one : 0, dst.valid_cols - left);
        }
    };
    call.emit(std::move(instruction));
}

const Registration kRegistered{{"TCI", lower_count}, {"TTRI", lower_triangle}};

}  // namespace
}  // namespace aicsim::isa
