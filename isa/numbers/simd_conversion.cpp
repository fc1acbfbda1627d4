#include "isa/numbers/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/numbers/simd_conversion.cpp"
#include <hwy/foreach_target.h>

#include "isa/numbers/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace aicsim::isa::simd::HWY_NAMESPACE {
namespace {

HWY_INLINE Ints magnitude_of(Ints bits) {
    return hn::And(bits, ints(0x7FFFFFFF));
}

HWY_INLINE Ints sign_of_short(Ints bits) {
    return hn::And(hn::ShiftRight<16>(bits), ints(0x8000));
}

struct FromFloat {
    HWY_INLINE Ints operator()(Ints bits, Ints /*unused*/) const {
        return as_ints(with_plain_nan(as_floats(bits)));
    }
};

struct FromBfloat {
    HWY_INLINE Ints operator()(Ints bits, Ints unused) const {
        return FromFloat()(hn::ShiftLeft<16>(bits), unused);
    }
};

// The difference between the exponent biases of float and half, in a float's exponent field.
constexpr int32_t kRebias = (127 - 15) << 23;

struct FromHalf {
    HWY_INLINE Ints operator()(Ints bits, Ints unused) const {
        const Ints code = hn::And(bits, ints(0x7FFF));
        const Ints subnormal = as_ints(hn::Mul(hn::ConvertTo(kFloats, code), floats(0x1p-24F)));
        const Ints bias = hn::IfThenElse(hn::Gt(code, ints(0x7BFF)), ints(2 * kRebias), ints(kRebias));
        const Ints magnitude =
            hn::IfThenElse(hn::Lt(code, ints(0x400)), subnormal, hn::Add(hn::ShiftLeft<13>(code), bias));
        return FromFloat()(hn::Or(magnitude, hn::ShiftLeft<16>(hn::Xor(bits, code))), unused);
    }
};

struct FromInt32 {
    HWY_INLINE Ints operator()(Ints values, Ints /*unused*/) const {
        return as_ints(hn::ConvertTo(kFloats, values));
    }
};

// What a 16-bit format gives for a value too large and for NaN.
struct Limits {
    int32_t too_large, nan;

    Limits(Type type, Overflow overflow)
        : too_large((type == Type::F16 ? 0x7C00 : 0x7F80) - (overflow == Overflow::Saturate ? 1 : 0)),
          nan(overflow == Overflow::Saturate ? 0
              : type == Type::F16            ? 0x7E00
                                             : 0x7FC0) {}

    [[nodiscard]] HWY_INLINE Ints apply(Ints code, Ints bits) const {
        const Ints number = hn::Or(hn::Min(code, ints(too_large)), sign_of_short(bits));
        return hn::IfThenElse(hn::Gt(magnitude_of(bits), as_ints(infinity())), ints(nan), number);
    }
};

struct ToBfloat {
    Limits limits;
    bool ties_away;

    HWY_INLINE Ints operator()(Ints bits, Ints /*unused*/) const {
        const Ints magnitude = hn::Min(magnitude_of(bits), as_ints(infinity()));
        const Ints tie_up = hn::And(hn::Or(hn::ShiftRight<16>(magnitude), ints(ties_away ? 1 : 0)), ints(1));
        return limits.apply(hn::ShiftRight<16>(hn::Add(hn::Add(magnitude, ints(0x7FFF)), tie_up)), bits);
    }
};

struct ToHalf {
    Limits limits;
    bool ties_away;

    // Of a magnitude below the smallest normal half.
    [[nodiscard]] HWY_INLINE Ints subnormal_code(Floats magnitude) const {
        if (ties_away)
            return hn::ShiftRight<1>(
                hn::Add(hn::ConvertTo(kInts, hn::Mul(magnitude, floats(0x1p25F))), ints(1)));
        // Beside 0.5, a float's last bit is worth a half's smallest step.
        return hn::Sub(as_ints(hn::Add(magnitude, floats(0.5F))), as_ints(floats(0.5F)));
    }

    HWY_INLINE Ints operator()(Ints bits, Ints /*unused*/) const {
        const Ints magnitude = magnitude_of(bits);
        const Ints tie_up = hn::And(hn::Or(hn::ShiftRight<13>(magnitude), ints(ties_away ? 1 : 0)), ints(1));
        const Ints normal = hn::ShiftRight<13>(hn::Add(hn::Add(magnitude, ints(0xFFF - kRebias)), tie_up));
        const auto is_small = hn::Lt(magnitude, as_ints(floats(0x1p-14F)));
        const Ints subnormal = subnormal_code(as_floats(hn::IfThenElseZero(is_small, magnitude)));
        return limits.apply(hn::IfThenElse(is_small, subnormal, normal), bits);
    }
};

// Saturates. It truncates and then steps away from zero where the rounding asks for it.
struct ToInt32 {
    Rounding rounding;

    [[nodiscard]] HWY_INLINE auto steps_away(Floats rest, Ints whole) const {
        const Floats distance = hn::Abs(rest);
        if (rounding == Rounding::Down) return hn::Lt(rest, floats(0));
        if (rounding == Rounding::Up) return hn::Gt(rest, floats(0));
        if (rounding == Rounding::TowardZero) return hn::Ge(distance, floats(1));
        if (rounding == Rounding::NearestAway) return hn::Ge(distance, floats(0.5F));
        const Floats least = as_floats(hn::Sub(as_ints(floats(0x1.000002p-1F)), hn::And(whole, ints(1))));
        return hn::Ge(distance, least);
    }

    HWY_INLINE Ints operator()(Ints bits, Ints /*unused*/) const {
        const Floats x = as_floats(bits);
        const auto fits = hn::Lt(hn::Abs(x), floats(0x1p31F));
        const Floats inside = hn::IfThenElseZero(fits, x);
        const Ints whole = hn::ConvertTo(kInts, inside);
        const Floats rest = hn::Sub(inside, hn::ConvertTo(kFloats, whole));
        const Ints sign = hn::ShiftRight<31>(bits);
        const Ints step =
            hn::IfThenElseZero(hn::RebindMask(kInts, steps_away(rest, whole)), hn::Or(sign, ints(1)));
        const Ints outside =
            hn::IfThenElseZero(hn::RebindMask(kInts, hn::Eq(x, x)), hn::Xor(sign, ints(0x7FFFFFFF)));
        return hn::IfThenElse(hn::RebindMask(kInts, fits), hn::Add(whole, step), outside);
    }
};

struct FromShortInteger {
    int32_t sign_bit;  // zero for a type that has none

    HWY_INLINE Ints operator()(Ints bits, Ints /*unused*/) const {
        return hn::Sub(hn::Xor(bits, ints(sign_bit)), ints(sign_bit));
    }
};

struct ToShortInteger {
    int32_t lowest, highest, mask;

    HWY_INLINE Ints operator()(Ints values, Ints /*unused*/) const {
        return hn::And(hn::Min(hn::Max(values, ints(lowest)), ints(highest)), ints(mask));
    }
};

bool convert_short_integers(Type to, std::byte* dst, Type from, const std::byte* src, size_t count,
                            Overflow overflow) {
    const Source none = Source::constant(0);
    const Type type = to == Type::I32 ? from : to;
    const int32_t mask = (1 << bits_of(type)) - 1;
    const int32_t sign_bit = is_signed_integer(type) ? mask / 2 + 1 : 0;
    if (to == Type::I32) {
        const FromShortInteger step{sign_bit};
        return size_of(type) == 1 ? map<4, 1>(dst, src, none, count, step)
                                  : map<4, 2>(dst, src, none, count, step);
    }
    const auto step = overflow == Overflow::Saturate ? ToShortInteger{-sign_bit, mask - sign_bit, mask}
                                                     : ToShortInteger{INT32_MIN, INT32_MAX, mask};
    return size_of(type) == 1 ? map<1>(dst, src, none, count, step) : map<2>(dst, src, none, count, step);
}

}  // namespace

bool convert_here(Type to, std::byte* dst, Type from, const std::byte* src, size_t count, Rounding rounding,
                  Overflow overflow) {
    const Source none = Source::constant(0);
    const bool nearest = rounding == Rounding::NearestEven;
    if ((to == Type::I32 && is_short_integer(from)) || (from == Type::I32 && is_short_integer(to)))
        return convert_short_integers(to, dst, from, src, count, overflow);
    if (to == Type::F32 && overflow == Overflow::Natural) {
        if (from == Type::F32) return map(dst, src, none, count, FromFloat());
        if (from == Type::F16) return map<4, 2>(dst, src, none, count, FromHalf());
        if (from == Type::BF16) return map<4, 2>(dst, src, none, count, FromBfloat());
        return from == Type::I32 && nearest && map(dst, src, none, count, FromInt32());
    }
    if (from != Type::F32) return false;
    if (nearest || rounding == Rounding::NearestAway) {
        if (to == Type::F16) return map<2>(dst, src, none, count, ToHalf{{to, overflow}, !nearest});
        if (to == Type::BF16) return map<2>(dst, src, none, count, ToBfloat{{to, overflow}, !nearest});
    }
    return to == Type::I32 && overflow == Overflow::Saturate && rounding != Rounding::ToOdd &&
           map(dst, src, none, count, ToInt32{rounding});
}

}  // namespace aicsim::isa::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicsim::isa::simd {

bool convert(Type to, std::byte* dst, Type from, const std::byte* src, size_t count, Rounding rounding,
             Overflow overflow) {
    return AICSIM_DISPATCH(convert_here)(to, dst, from, src, count, rounding, overflow);
}

}  // namespace aicsim::isa::simd
#endif
