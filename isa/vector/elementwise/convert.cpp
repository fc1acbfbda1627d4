// TCVT: from one type to another.
#include "aicsim/options.hpp"
#include "isa/control/registers.hpp"
#include "isa/vector/elementwise/elementwise.hpp"
#include "isa/vector/views.hpp"

namespace aicsim::isa {
namespace {

using namespace types;
using enum Type;

AcceptedTypes sources_of(Type to) {
    constexpr TypeSet kToFloat{F32, F16, BF16, I16, I32, I64};
    switch (to) {
        case F32:
            return {kToFloat, kToFloat | TypeSet{F8E4M3, F8E5M2, HiF8}};
        case F16:
            return {{F32, I8, U8, I16, I32, PackedI4}, {F32, BF16, I8, U8, I16}};
        case BF16:
            return {{F32}, kFloats4 | TypeSet{F32}};
        case I8:
            return {{F16}, {F16}};
        case U8:
            return {{F16}, {F16, I16, I32, U32}};
        case I16:
            return {{F32, F16, I32}, {F32, F16, I8, I32, U32}};
        case U16:
            return {{}, {U8, I32, U32}};
        case I32:
            return {{F32, F16, BF16, I64}, {F32, F16, BF16, I8, I16, I64}};
        case U32:
            return {{}, {I16}};
        case I64:
            return {{F32, I32}, {F32, I32}};
        case F8E4M3:
        case F8E5M2:
            return {{}, {F32}};
        case HiF8:
            return {{}, {F32, F16}};
        case PackedF4E2M1:
        case PackedF4E1M2:
            return {{}, {BF16}};
        case PackedI4:
            return {{F16}, {}};
        default:
            return {};
    }
}

constexpr TypeSet kCommonResults = kFloats | kIntegers8 | TypeSet{I16, I32, I64};
constexpr AcceptedTypes kResults{kCommonResults | TypeSet{PackedI4},
                                 kCommonResults | kFloats4 | TypeSet{U16, U32, F8E4M3, F8E5M2, HiF8}};

struct Conversion {
    Type to, from;
    Rounding rounding = Rounding::NearestEven;
    Overflow overflow = Overflow::Natural;

    [[nodiscard]] bool wraps_by_default() const {
        return (from == F16 && (to == I8 || to == U8 || to == I16)) ||
               (to == I16 && (from == F32 || from == I32)) || (to == I32 && from == I64);
    }
    // The float is first saturated to int32, as PyTorch does on a GPU.
    [[nodiscard]] bool wraps_through_int32() const {
        return overflow == Overflow::Natural && is_float(from) && (to == I8 || to == U8 || to == I16);
    }

    void operator()(std::byte* dst, const Inputs& in, size_t count) const {
        if (to == F32 && from == F32) return round_run(dst, in[0].run, count, rounding);
        if (!wraps_through_int32()) return convert_run(to, dst, from, in[0].run, count, rounding, overflow);
        std::array<std::byte, kChunk * sizeof(int32_t)> whole;
        for (size_t first = 0; first < count; first += kChunk) {
            const size_t size = std::min(kChunk, count - first);
            convert_run(I32, whole.data(), from, in[0].run + first * size_of(from), size, rounding,
                        Overflow::Saturate);
            convert_run(to, dst + first * size_of(to), I32, whole.data(), size);
        }
    }
};

Rounding rounding_of(const Call& call, Type to, Type from) {
    using enum pto::RoundMode;
    // The 8-bit floats have one rounding each.
    if (to == HiF8) return Rounding::NearestAway;
    if (kFloats8.has(to)) return Rounding::NearestEven;
    switch (call.option("RoundMode", CAST_NONE)) {
        case CAST_RINT:
            return Rounding::NearestEven;
        case CAST_ROUND:
            return Rounding::NearestAway;
        case CAST_FLOOR:
            return Rounding::Down;
        case CAST_CEIL:
            return Rounding::Up;
        case CAST_TRUNC:
            return Rounding::TowardZero;
        case CAST_ODD:
            if (to == F16 && from == F32) return Rounding::ToOdd;
            break;
        case CAST_NONE:
            break;
    }
    return is_integer(to) ? Rounding::TowardZero : Rounding::NearestEven;
}

bool saturates(const Call& call, const Conversion& conversion) {
    using enum pto::SaturationMode;
    if (conversion.to == F32 || kFloats8.has(conversion.to) || kFloats4.has(conversion.from)) return false;
    // Another bit of CTRL governs results in half and bf16. The runtime sets it to keep infinity and NaN, and
    // the library changes it only between those two types.
    const bool sets_ctrl = call.option("NeedSetCtrl", true);
    if (kFloats.has(conversion.to) && !(sets_ctrl && conversion.from == BF16)) return false;
    if (!sets_ctrl) return !call.core().peek<Registers>().ctrl_bit(Registers::kWrapBit);
    // Without a tmp, a2a3 wraps only those integers that wrap by default.
    if (call.vector_unit() == VectorUnit::Repeats && !is_float(conversion.to) &&
        !conversion.wraps_by_default() && !call.is_tile(2)) {
        return true;
    }
    return call.option("SaturationMode", conversion.wraps_by_default() ? OFF : ON) == ON;
}

// The parts of tmp that a2a3 takes for the int32 values.
std::array<Region, 2> parts_of_tmp(const Call& call, const Conversion& conversion, Extent extent) {
    constexpr int64_t kLanes = 64;
    constexpr int64_t kMostRepeats = 255;
    const auto run = [](uint64_t offset, int64_t bytes) { return Region(Space::Ub, offset, bytes); };
    if (conversion.from == F16) {
        const int64_t lanes = std::min(extent.cols, kLanes);
        return {run(0, 4 * lanes), run(2 * kLanes, conversion.to == I8 ? 2 * lanes : 0)};
    }
    // Whole repeats are taken row by row, and the rows' tails all together.
    return {run(0, 4 * kLanes * std::min(extent.cols / kLanes, kMostRepeats)),
            run(0, 4 * (extent.cols % kLanes))
                .repeated(std::min(extent.rows, kMostRepeats), int64_t{4} * call.tile(1).cols)};
}

void add_steps(const Call& call, Elementwise& build, const Conversion& conversion) {
    using enum VectorOp;
    if (build.by_repeats() && call.is_tile(2) && conversion.wraps_through_int32() && conversion.to != U8) {
        const auto [first, second] = parts_of_tmp(call, conversion, build.extent());
        build.scratch(2, first);
        for (Access& access : build.scratch(2, second)) access.starts_after_barrier = !first.empty();
        build.starts_after_barrier(0);
        build.ends_before_barrier(1);
        if (conversion.from == F32) return build.steps({Convert, Convert});
        if (conversion.to == I16) return build.steps_by_row({Convert, Convert});
        return build.steps_by_row({Convert, Convert, Fill, Add, Convert, Convert});
    }
    build.steps({Convert});
    // This one sets a scale register, and lets that settle.
    if (build.by_repeats() && conversion.to == F16 && conversion.from == I32) build.starts_with_barrier();
}

void lower_convert(Call& call) {
    const bool in_registers = call.vector_unit() == VectorUnit::Registers;
    Elementwise build(
        call, kResults,
        {.any_layout = true, .order = in_registers ? RepeatOrder::ByRow : RepeatOrder::TailsLast});
    Conversion conversion{build.type(), call.tile(1).type};
    const bool has_sources = kResults.on(call.arch()).has(conversion.to);
    build.input_of(
        1, has_sources ? sources_of(conversion.to) : AcceptedTypes{{conversion.from}, {conversion.from}});
    // a2a3 steps from row to row by the tile's own stride.
    if (const Tile dst = call.tile(0);
        !in_registers && dst.valid_rows > 1 && dst.cols > 1 && dst.order == call.tile(1).order)
        require_declared_pitch(call, view(dst, dst.valid_rows, dst.valid_cols, dst.cols), dst);
    conversion.rounding = rounding_of(call, conversion.to, conversion.from);
    conversion.overflow = saturates(call, conversion) ? Overflow::Saturate : Overflow::Natural;
    if (kFloats4.has(conversion.to)) build.clear_rest_of_rows();
    add_steps(call, build, conversion);
    build.emit(conversion);
}

const Registration kRegistered{{"TCVT", lower_convert}};

}  // namespace
}  // namespace aicsim::isa
