// The element types that are built into the device compiler. They are classes here because the host
// compilers disagree on which of them they have.
#pragma once

#include <cstdint>
#include <type_traits>

#include "aicsim/abi.hpp"

namespace aicsim {

// The 16-bit IEEE-style format with this many mantissa bits that is nearest to `value`, ties to even.
constexpr uint16_t encode_float16(double value, int mantissa_bits) {
    const int bias = (1 << (14 - mantissa_bits)) - 1;
    const uint64_t infinity = static_cast<uint64_t>(2 * bias + 1) << mantissa_bits;
    const auto bits = __builtin_bit_cast(uint64_t, value);
    const uint64_t sign = bits >> 63 << 15;
    // By its bits, since --values off looks for comparisons of floats in a kernel's code.
    if (bits << 1 > uint64_t{0x7ff} << 53)
        return static_cast<uint16_t>(sign | infinity | 1U << (mantissa_bits - 1));

    const int exponent = static_cast<int>(bits >> 52 & 0x7ff) - 1023 + bias;
    const int dropped = 52 - mantissa_bits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 53) return static_cast<uint16_t>(sign);
    const uint64_t significand = (bits << 12 >> 12) | uint64_t{1} << 52;
    const uint64_t below_half = (uint64_t{1} << (dropped - 1)) - 1;
    const uint64_t rounded = (significand + below_half + (significand >> dropped & 1)) >> dropped;
    // The leading one of `rounded` adds one to the exponent field, and a carry out of it another.
    const uint64_t magnitude =
        rounded + (static_cast<uint64_t>(exponent < 1 ? 0 : exponent - 1) << mantissa_bits);
    return static_cast<uint16_t>(sign | (magnitude < infinity ? magnitude : infinity));
}

constexpr float decode_bfloat16(uint16_t bits) {
    return __builtin_bit_cast(float, uint32_t{bits} << 16);
}

constexpr float decode_half(uint16_t bits) {
    const uint32_t shifted = uint32_t{bits} >> 15 << 31 | (bits & 0x7fffU) << 13;
    if ((bits & 0x7c00) == 0x7c00) return __builtin_bit_cast(float, shifted | 0x7f800000U);
    return __builtin_bit_cast(float, shifted) * 0x1p112F;
}

template <abi::Type kType>
struct Float16 {
    static constexpr abi::Type kAicsimType = kType;
    static constexpr int kMantissaBits = kType == abi::Type::F16 ? 10 : 7;

    uint16_t bits;

    Float16() = default;
    template <class T, std::enable_if_t<std::is_convertible_v<T, double>, int> = 0>
    constexpr Float16(T value) : bits(encode_float16(static_cast<double>(value), kMantissaBits)) {}
    constexpr operator float() const {
        return kType == abi::Type::F16 ? decode_half(bits) : decode_bfloat16(bits);
    }

    constexpr Float16& operator+=(float other) { return *this = static_cast<float>(*this) + other; }
    constexpr Float16& operator-=(float other) { return *this = static_cast<float>(*this) - other; }
    constexpr Float16& operator*=(float other) { return *this = static_cast<float>(*this) * other; }
    constexpr Float16& operator/=(float other) { return *this = static_cast<float>(*this) / other; }
    constexpr Float16 operator-() const { return -static_cast<float>(*this); }
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator
#define AICSIM_FLOAT16_OPERATOR(op)                                            \
    template <abi::Type kType>                                                 \
    constexpr Float16<kType> operator op(Float16<kType> a, Float16<kType> b) { \
        return static_cast<float>(a) op static_cast<float>(b);                 \
    }
// NOLINTEND(bugprone-macro-parentheses)
AICSIM_FLOAT16_OPERATOR(+)
AICSIM_FLOAT16_OPERATOR(-)
AICSIM_FLOAT16_OPERATOR(*)
AICSIM_FLOAT16_OPERATOR(/)
#undef AICSIM_FLOAT16_OPERATOR

// A format that the scalar unit can move but not compute with.
template <abi::Type kType>
struct Opaque8 {
    static constexpr abi::Type kAicsimType = kType;
    uint8_t bits;
};

template <class T, class = void>
inline constexpr bool kIsDeviceNumber = false;
template <class T>
inline constexpr bool kIsDeviceNumber<T, std::void_t<decltype(T::kAicsimType)>> = true;

// Whatever is no number, such as `void` or a struct behind a pointer, counts as bytes.
template <class T>
constexpr abi::Type type_of() {
    using abi::Type;
    if constexpr (kIsDeviceNumber<T>) {
        return T::kAicsimType;
    } else if constexpr (std::is_same_v<std::remove_cv_t<T>, bool>) {
        return Type::Bool;
    } else if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == 4 ? Type::F32 : Type::F64;
    } else if constexpr (std::is_signed_v<T>) {
        return sizeof(T) == 1   ? Type::I8
               : sizeof(T) == 2 ? Type::I16
               : sizeof(T) == 4 ? Type::I32
                                : Type::I64;
    } else if constexpr (std::is_unsigned_v<T>) {
        return sizeof(T) == 1   ? Type::U8
               : sizeof(T) == 2 ? Type::U16
               : sizeof(T) == 4 ? Type::U32
                                : Type::U64;
    } else {
        return Type::U8;
    }
}

template <class T>
inline constexpr abi::Type kTypeOf = type_of<T>();

}  // namespace aicsim

using half = aicsim::Float16<aicsim::abi::Type::F16>;
using bfloat16_t = aicsim::Float16<aicsim::abi::Type::BF16>;
// a2a3 lacks these, and generated kernels declare their own there.
#if !defined(AICSIM_NPU_ARCH) || AICSIM_NPU_ARCH != 2201
using float8_e4m3_t = aicsim::Opaque8<aicsim::abi::Type::F8E4M3>;
using float8_e5m2_t = aicsim::Opaque8<aicsim::abi::Type::F8E5M2>;
using float8_e8m0_t = aicsim::Opaque8<aicsim::abi::Type::F8E8M0>;
using hifloat8_t = aicsim::Opaque8<aicsim::abi::Type::HiF8>;
using float4_e2m1x2_t = aicsim::Opaque8<aicsim::abi::Type::PackedF4E2M1>;
using float4_e1m2x2_t = aicsim::Opaque8<aicsim::abi::Type::PackedF4E1M2>;
#endif
using float16_t = half;
using float32_t = float;
