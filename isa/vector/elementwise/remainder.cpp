// Remainders and powers, which the library builds from several operations.
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "isa/vector/elementwise/elementwise.hpp"
#include "isa/vector/elementwise/formulas.hpp"
#include "isa/vector/routine.hpp"

namespace aicsim::isa {
namespace {

using namespace types;
using enum VectorOp;

constexpr TypeSet kDividendsOnA5 = kFloatHalf | kIntegers16 | kIntegers32;

using Rest = float (*)(float, float);

template <Rest kRest>
void each(FloatRun a, FloatRun b, FloatRun /*unused*/) {
    std::ranges::transform(a.values, b.values, a.values.begin(), kRest);
}

// These round at every step as the device does, so a large quotient costs them precision.

float stepwise_modulo(float a, float b) {
    return a - std::trunc(a / b) * b;
}

float with_sign_of_divisor(float rest, float divisor) {
    return rest * divisor < 0 ? rest + divisor : rest;
}

float floored_rest(float a, float b) {
    return a - std::floor(a / b) * b;
}

// a5 works on halves in float, and narrows the rest toward zero.
template <Rest kRest>
float cut_to_half(float a, float b) {
    constexpr uint32_t kBitsOfHalf = 0xFFFFE000;
    return std::bit_cast<float>(std::bit_cast<uint32_t>(kRest(a, b)) & kBitsOfHalf);
}

template <Rest kRest>
float corrected(float a, float b) {
    return with_sign_of_divisor(kRest(a, b), b);
}

// a2a3 finds the quotient of two int32 in float, but multiplies back in integers.
float stepwise_integer_remainder(float a, float b) {
    if (b == 0) return a;
    return with_sign_of_divisor(static_cast<float>(a - static_cast<double>(std::floor(a / b)) * b), b);
}

Formula remainder_formula(const Call& call, Type type) {
    if (is_integer(type)) return each<stepwise_integer_remainder>;
    // a5's TREMS leaves out the last step, which corrects a rest of the wrong sign.
    if (call.vector_unit() == VectorUnit::Registers && !call.is_tile(2))
        return type == Type::F16 ? each<cut_to_half<floored_rest>> : each<floored_rest>;
    return type == Type::F16 ? each<corrected<cut_to_half<floored_rest>>> : each<corrected<floored_rest>>;
}

Kernel exact_or_stepwise(bool exact, BinaryOp op, Formula formula, Type type) {
    if (exact) return binary_kernel(op, type);
    return FloatFormula{formula, type, {type, type, type}};
}

void lower_modulo(Call& call) {
    Elementwise build(call, {{Type::F32}, kDividendsOnA5});
    build.inputs({1, 2});
    if (build.by_repeats()) {
        build.keep_apart(1);
        build.keep_apart(2);
        // A scalar divisor is first spread over the destination.
        if (!call.is_tile(2)) build.starts_after_barrier(1);
    }
    build.steps_by_row({Divide, Convert, Multiply, Add});
    const bool exact = is_integer(build.type()) ||
                       (build.type() == Type::F32 &&
                        is_high_precision(call, call.is_tile(2) ? "FmodAlgorithm" : "FmodSAlgorithm"));
    const Formula formula =
        build.type() == Type::F16 ? each<cut_to_half<stepwise_modulo>> : each<stepwise_modulo>;
    build.emit(exact_or_stepwise(exact, BinaryOp::Modulo, formula, build.type()));
}

// tmp takes one row of quotients. Between tiles a mask follows at the destination's pitch, in bytes that are
// first filled with its address.
void describe_remainder_by_repeats(const Call& call, Elementwise& build) {
    const bool integers = is_integer(build.type());
    const auto row_bytes = static_cast<uint64_t>(build.extent().cols) * sizeof(float);
    build.keep_apart(1);
    build.keep_apart(2);
    build.scratch(3, row_bytes);
    if (integers && call.is_tile(2)) build.starts_after_barrier(3);
    if (call.is_tile(2)) {
        const auto pitch = static_cast<uint64_t>(call.tile(0).cols) * sizeof(float);
        const uint64_t mask_bytes = round_up(row_bytes, kRepeatBytes) / 32;
        const Region mask(Space::Ub, pitch, std::max(mask_bytes, integers ? row_bytes : kRepeatBytes));
        starting_late(build.scratch(3, mask));
        // An int32 divisor is left converted to float.
        if (integers) build.destroy(2, true);
    } else if (!integers) {
        build.starts_after_barrier(1);
    }
    if (integers) build.restore(1);
    build.starts_after_barrier(0);
}

void lower_remainder(Call& call) {
    Elementwise build(call, {{Type::F32, Type::I32}, kDividendsOnA5 | kIntegers64});
    const bool integers = is_integer(build.type());
    build.inputs({1, 2});
    if (build.by_repeats()) describe_remainder_by_repeats(call, build);
    build.steps_by_row({Divide, Convert, Multiply, Add, Multiply, Compare, Add, Select});
    const bool exact = (integers && !build.by_repeats()) ||
                       (build.type() == Type::F32 &&
                        is_high_precision(call, call.is_tile(2) ? "RemAlgorithm" : "RemSAlgorithm"));
    // Between 64-bit integers the library keeps the sign of the dividend.
    const BinaryOp op = kIntegers64.has(build.type()) ? BinaryOp::Modulo : BinaryOp::Remainder;
    build.emit(exact_or_stepwise(exact, op, remainder_formula(call, build.type()), build.type()));
}

float settled_power(float base, float exponent, float magnitude) {
    using Limits = std::numeric_limits<float>;
    if (exponent == 0 || (base == -1 && std::isinf(exponent))) return 1;
    if (base == 0) return exponent > 0 ? 0 : Limits::infinity();
    if (!(base < 0)) return magnitude;
    if (!std::isfinite(exponent) || std::trunc(exponent) != exponent) return Limits::quiet_NaN();
    return std::trunc(exponent / 2) * 2 != exponent ? -magnitude : magnitude;
}

// a2a3 takes exp(y ln x), and its scalar unit then settles signs and special cases.
void power_by_logarithm(std::byte* dst, const Inputs& in, size_t count) {
    const auto element = [](Source source, size_t i) {
        const uint64_t bits = source.run != nullptr ? load_element(Type::F32, source.run, i) : source.bits;
        return std::bit_cast<float>(static_cast<uint32_t>(bits));
    };
    std::vector<float> magnitudes(count);
    auto* run = reinterpret_cast<std::byte*>(magnitudes.data());
    transform(UnaryOp::Absolute, Type::F32, run, in[0].run, count);
    transform(UnaryOp::Log, Type::F32, run, run, count);
    combine(BinaryOp::Multiply, Type::F32, run, run, in[1], count);
    transform(UnaryOp::Exp, Type::F32, run, run, count);
    for (size_t i = 0; i < count; ++i) {
        const float power = settled_power(element(in[0], i), element(in[1], i), magnitudes[i]);
        store_element(Type::F32, dst, i, encode_float(Type::F32, power));
    }
}

void lower_power(Call& call) {
    const TypeSet in_registers =
        is_high_precision(call, "PowAlgorithm") ? kFloats : kFloatHalf | kIntegersTo32;
    Elementwise build(call, {kIntegersTo32 | TypeSet{Type::F32}, in_registers});
    build.inputs({1, 2});
    Kernel kernel = binary_kernel(BinaryOp::Power, build.type());
    if (!build.by_repeats()) {
        build.steps({Unary, Log, Multiply, Exp, Compare, Select});
        return build.emit(std::move(kernel));
    }
    if (is_integer(build.type())) return build.emit_as_scalar_loop(std::move(kernel));

    // The power of the magnitude goes to tmp.
    build.keep_apart(1);
    build.keep_apart(2);
    build.scratch(3, static_cast<uint64_t>(build.extent().cols) * sizeof(float), build.extent().rows);
    build.steps({Unary, Log, Multiply, Exp, Log, Multiply, Exp});
    build.starts_after_barrier(0);
    build.starts_after_barrier(2);
    build.emit(power_by_logarithm);
    call.emit_hidden_flag_pair(Pipe::V, Pipe::S);
    call.emit_hidden_flag_pair(Pipe::S, Pipe::V);
}

const Registration kRegistered{
    {"TFMOD", lower_modulo},    {"TFMODS", lower_modulo}, {"TREM", lower_remainder},
    {"TREMS", lower_remainder}, {"TPOW", lower_power},    {"TPOWS", lower_power},
};

}  // namespace
}  // namespace aicsim::isa
