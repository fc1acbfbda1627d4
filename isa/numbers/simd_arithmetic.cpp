#include <numbers>

#include "isa/numbers/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/numbers/simd_arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "isa/numbers/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace aicsim::isa::simd::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats flushed(Floats x, float smallest) {
    return hn::IfThenElse(hn::Lt(hn::Abs(x), floats(smallest)), hn::And(x, floats(-0.0F)), x);
}

// Equal values may still differ in the sign of zero. With a NaN on either side nothing holds.
HWY_INLINE Floats extreme(Floats a, Floats b, Floats if_less, Floats if_greater, Floats if_equal) {
    const Floats otherwise = hn::IfThenElse(hn::Eq(a, b), if_equal, quiet_nan());
    return hn::IfThenElse(hn::Lt(a, b), if_less, hn::IfThenElse(hn::Gt(a, b), if_greater, otherwise));
}

// The highest power comes first.
template <size_t Count>
HWY_INLINE Floats polynomial(Floats x, const std::array<float, Count>& coefficients) {
    Floats sum = floats(coefficients[0]);
    HWY_UNROLL(8)
    for (size_t i = 1; i < Count; ++i) sum = hn::Add(hn::Mul(sum, x), floats(coefficients[i]));
    return sum;
}

// ln 2 in two parts, of which the first times an exponent is exact.
constexpr float kLn2High = 0x1.63p-1F;
constexpr float kLn2Low = static_cast<float>(std::numbers::ln2 - kLn2High);

HWY_INLINE Floats power_of_two(Ints exponent) {
    return as_floats(hn::ShiftLeft<23>(hn::Add(exponent, ints(127))));
}

// e^x = 2^n e^r, with Taylor's series for the small r.
HWY_INLINE Floats exp_of(Floats x) {
    static constexpr std::array<float, 6> kSeries{1.F / 5040, 1.F / 720, 1.F / 120,
                                                  1.F / 24,   1.F / 6,   1.F / 2};
    const Floats clamped = hn::Min(hn::Max(x, floats(-105)), floats(89));
    // Adding this leaves a rounded integer in the low bits.
    const Floats shifter = floats(0x1.8p23F);
    const Floats shifted = hn::Add(hn::Mul(clamped, floats(std::numbers::log2e_v<float>)), shifter);
    const Floats n = hn::Sub(shifted, shifter);
    const Floats r = hn::Sub(hn::Sub(clamped, hn::Mul(n, floats(kLn2High))), hn::Mul(n, floats(kLn2Low)));
    const Floats small = hn::Add(hn::Add(hn::Mul(polynomial(r, kSeries), hn::Mul(r, r)), r), floats(1));
    // In two steps, to reach subnormals and infinity.
    const Ints twos = hn::Sub(as_ints(shifted), as_ints(shifter));
    const Ints half = hn::ShiftRight<1>(twos);
    const Floats result = hn::Mul(hn::Mul(small, power_of_two(half)), power_of_two(hn::Sub(twos, half)));
    return hn::IfThenElse(hn::Eq(x, x), result, x);
}

// ln x = n ln 2 + ln(1 + f), and ln(1 + f) = 2 atanh s with s = f / (2 + f).
HWY_INLINE Floats log_of(Floats x) {
    static constexpr std::array<float, 5> kSeries{2.F / 11, 2.F / 9, 2.F / 7, 2.F / 5, 2.F / 3};
    constexpr int32_t kRootOfHalf = 0x3F3504F3;
    const auto subnormal = hn::Lt(x, floats(0x1p-126F));
    const Ints offset = hn::Sub(as_ints(hn::Abs(hn::IfThenElse(subnormal, hn::Mul(x, floats(0x1p24F)), x))),
                                ints(kRootOfHalf));
    const Floats n = hn::Sub(hn::ConvertTo(kFloats, hn::ShiftRight<23>(offset)),
                             hn::IfThenElseZero(subnormal, floats(24)));
    const Floats f =
        hn::Sub(as_floats(hn::Add(hn::And(offset, ints(0x7FFFFF)), ints(kRootOfHalf))), floats(1));
    const Floats s = hn::Div(f, hn::Add(f, floats(2)));
    const Floats square = hn::Mul(s, s);
    // As 2s = f - sf, the exact f leads and only a correction is rounded.
    const Floats correction = hn::Mul(s, hn::Sub(f, hn::Mul(square, polynomial(square, kSeries))));
    const Floats result =
        hn::Add(hn::Mul(n, floats(kLn2High)), hn::Sub(f, hn::Sub(correction, hn::Mul(n, floats(kLn2Low)))));
    const Floats outside = hn::IfThenElse(hn::Eq(x, floats(0)), hn::Neg(infinity()), quiet_nan());
    return hn::IfThenElse(hn::Gt(x, floats(0)), hn::IfThenElse(hn::Eq(x, infinity()), x, result), outside);
}

template <BinaryOp Op>
struct FloatBinary {
    float smallest;

    [[nodiscard]] HWY_INLINE Floats of(Floats a, Floats b) const {
        if constexpr (Op == BinaryOp::Add) return hn::Add(a, b);
        if constexpr (Op == BinaryOp::Subtract) return hn::Sub(a, b);
        if constexpr (Op == BinaryOp::Multiply) return hn::Mul(a, b);
        if constexpr (Op == BinaryOp::Divide)
            return flushed(hn::Div(flushed(a, smallest), flushed(b, smallest)), smallest);
        if constexpr (Op == BinaryOp::Minimum) return extreme(a, b, a, b, hn::Or(a, b));
        if constexpr (Op == BinaryOp::Maximum) return extreme(a, b, b, a, hn::And(a, b));
        return hn::IfThenElse(hn::Gt(a, floats(0)), a, hn::Mul(a, b));
    }
    HWY_INLINE Ints operator()(Ints a, Ints b) const {
        return as_ints(with_plain_nan(of(as_floats(a), as_floats(b))));
    }
};

template <UnaryOp Op>
struct FloatUnary {
    float smallest;

    [[nodiscard]] HWY_INLINE Floats of(Floats x) const {
        if constexpr (Op == UnaryOp::Absolute) return hn::Abs(x);
        if constexpr (Op == UnaryOp::Negate) return hn::Neg(x);
        if constexpr (Op == UnaryOp::Relu) return hn::IfThenZeroElse(hn::Le(x, floats(0)), x);
        if constexpr (Op == UnaryOp::Exp) return flushed(exp_of(x), smallest);
        if constexpr (Op == UnaryOp::Log) return log_of(flushed(x, smallest));
        const Floats root = hn::Sqrt(flushed(x, smallest));
        return Op == UnaryOp::Sqrt ? root : hn::Div(floats(1), root);
    }
    HWY_INLINE Ints operator()(Ints x, Ints /*unused*/) const {
        return as_ints(with_plain_nan(of(as_floats(x))));
    }
};

template <BinaryOp Op>
struct IntegerBinary {
    HWY_INLINE Ints operator()(Ints a, Ints b) const {
        if constexpr (Op == BinaryOp::Add) return hn::Add(a, b);
        if constexpr (Op == BinaryOp::Subtract) return hn::Sub(a, b);
        if constexpr (Op == BinaryOp::Minimum) return hn::Min(a, b);
        if constexpr (Op == BinaryOp::Maximum) return hn::Max(a, b);
        if constexpr (Op == BinaryOp::And) return hn::And(a, b);
        if constexpr (Op == BinaryOp::Or) return hn::Or(a, b);
        if constexpr (Op == BinaryOp::Xor) return hn::Xor(a, b);
        const hn::RebindToUnsigned<decltype(kInts)> words;
        const auto is_within_word = hn::Eq(hn::And(b, ints(31)), b);
        const Ints distance = hn::IfThenElse(is_within_word, b, ints(31));
        if constexpr (Op == BinaryOp::ShiftRight) return hn::Shr(a, distance);
        if constexpr (Op == BinaryOp::ShiftLeft)
            return hn::IfThenElseZero(
                is_within_word,
                hn::BitCast(kInts, hn::Shl(hn::BitCast(words, a), hn::BitCast(words, distance))));
        const Ints product = hn::BitCast(kInts, hn::Mul(hn::BitCast(words, a), hn::BitCast(words, b)));
        return Op == BinaryOp::LeakyRelu ? hn::IfThenElse(hn::Gt(a, ints(0)), a, product) : product;
    }
};

struct FloatOrder {
    HWY_INLINE Ints operator()(Ints a_bits, Ints b_bits) const {
        const auto code = [](Relation relation) { return static_cast<int32_t>(relation); };
        const Floats order =
            extreme(as_floats(a_bits), as_floats(b_bits), as_floats(ints(code(Relation::Less))),
                    as_floats(ints(code(Relation::Greater))), as_floats(ints(code(Relation::Equal))));
        // A NaN has these bits clear, as Unordered does.
        return hn::And(as_ints(order), ints(UINT8_MAX));
    }
};

// Maps with the one among `Ops` that equals `op`.
template <class Op, template <Op> class Step, Op... Ops, class... Settings>
HWY_INLINE bool map_with(Op op, std::byte* dst, Source a, Source b, size_t count, Settings... settings) {
    return ((op == Ops && map(dst, a, b, count, Step<Ops>{settings...})) || ...);
}

}  // namespace

bool combine_floats_here(BinaryOp op, std::byte* dst, Source a, Source b, size_t count, float smallest) {
    using enum BinaryOp;
    return map_with<BinaryOp, FloatBinary, Add, Subtract, Multiply, Divide, Minimum, Maximum, LeakyRelu>(
        op, dst, a, b, count, smallest);
}

bool transform_floats_here(UnaryOp op, std::byte* dst, const std::byte* src, size_t count, float smallest) {
    using enum UnaryOp;
    return map_with<UnaryOp, FloatUnary, Absolute, Negate, Relu, Exp, Log, Sqrt, ReciprocalSqrt>(
        op, dst, src, Source::constant(0), count, smallest);
}

bool combine_int32_here(BinaryOp op, std::byte* dst, Source a, Source b, size_t count) {
    using enum BinaryOp;
    return map_with<BinaryOp, IntegerBinary, Add, Subtract, Multiply, Minimum, Maximum, LeakyRelu, And, Or,
                    Xor, ShiftLeft, ShiftRight>(op, dst, a, b, count);
}

void relate_floats_here(Relation* dst, const float* a, const float* b, size_t count) {
    map<1>(reinterpret_cast<std::byte*>(dst), reinterpret_cast<const std::byte*>(a),
           reinterpret_cast<const std::byte*>(b), count, FloatOrder());
}

}  // namespace aicsim::isa::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicsim::isa::simd {

bool combine_floats(BinaryOp op, std::byte* dst, Source a, Source b, size_t count, float smallest) {
    return AICSIM_DISPATCH(combine_floats_here)(op, dst, a, b, count, smallest);
}

bool transform_floats(UnaryOp op, std::byte* dst, const std::byte* src, size_t count, float smallest) {
    return AICSIM_DISPATCH(transform_floats_here)(op, dst, src, count, smallest);
}

bool combine_int32(BinaryOp op, std::byte* dst, Source a, Source b, size_t count) {
    return AICSIM_DISPATCH(combine_int32_here)(op, dst, a, b, count);
}

void relate_floats(Relation* dst, const float* a, const float* b, size_t count) {
    AICSIM_DISPATCH(relate_floats_here)(dst, a, b, count);
}

}  // namespace aicsim::isa::simd
#endif
