// Hands a call to the simulator: `aicsim::call("name", {tile, tensor, 1.0F, RoundMode::CAST_RINT})`.
#pragma once

#include "aicsim/abi.hpp"
#include "aicsim/device_options.hpp"
#include "aicsim/scalar_types.hpp"

// For functions that touch only the kernel's own variables, which the simulator need not see.
#ifdef __clang__
#define AICSIM_UNTRACED __attribute__((no_sanitize("thread", "coverage")))
#else
#define AICSIM_UNTRACED __attribute__((no_sanitize("thread"), no_sanitize_coverage))
#endif

namespace aicsim {

struct TileBase;
struct TensorBase;

// An enumeration of the user's has no label, and counts as the integer that it is.
template <class T, class = void>
inline constexpr bool kIsOption = false;
template <class T>
inline constexpr bool kIsOption<T, std::void_t<decltype(aicsim_label(T{}))>> = true;

struct Operand : abi::Operand {
    // Field by field, since at -O0 a braced base is a call of memset.
    AICSIM_UNTRACED Operand(Kind of_kind, abi::Type of_type, const char* with_label, uint64_t value) {
        kind = of_kind;
        type = of_type;
        label = with_label;
        bits = value;
    }

    inline Operand(const TileBase& tile);
    inline Operand(const TensorBase& tensor);

    template <class T>
    AICSIM_UNTRACED Operand(T* pointer)
        : Operand(Kind::Pointer, kTypeOf<T>, nullptr, reinterpret_cast<uint64_t>(pointer)) {}

    template <class T,
              std::enable_if_t<std::is_convertible_v<T, double> || std::is_enum_v<T> || kIsDeviceNumber<T>,
                               int> = 0>
    AICSIM_UNTRACED Operand(T value) : Operand(Kind::Scalar, kTypeOf<T>, nullptr, 0) {
        if constexpr (std::is_floating_point_v<T> || kIsDeviceNumber<T>) {
            __builtin_memcpy(&bits, &value, sizeof value);
        } else {
            bits = static_cast<uint64_t>(value);
            if constexpr (!std::is_integral_v<T>) type = abi::Type::I64;
            if constexpr (std::is_enum_v<T>) {
                if constexpr (kIsOption<T>) {
                    kind = Kind::Option;
                    label = aicsim_label(value);
                }
            }
        }
    }
};
static_assert(sizeof(Operand) == sizeof(abi::Operand));

// A template option that is no enumerator.
AICSIM_UNTRACED inline Operand option(const char* label, int64_t value) {
    return {Operand::Kind::Option, abi::Type::I64, label, static_cast<uint64_t>(value)};
}

AICSIM_UNTRACED inline Operand object(const char* label, const void* record) {
    return {Operand::Kind::Object, abi::Type::U8, label, reinterpret_cast<uint64_t>(record)};
}

// Braced lists are passed by address, since std::initializer_list's members would be calls at -O0.
template <int kCount>
AICSIM_UNTRACED uint64_t call(const char* name, const Operand (&operands)[kCount]) {
    return aicsim_call(name, operands, kCount);
}

AICSIM_UNTRACED inline uint64_t call(const char* name) {
    return aicsim_call(name, nullptr, 0);
}

// The value that a call returned as its bits.
template <class T>
AICSIM_UNTRACED T from_bits(uint64_t bits) {
    T value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

template <class T>
struct Identity {
    using type = T;
};
// A parameter that converts to T instead of deducing it.
template <class T>
using Exactly = typename Identity<T>::type;

}  // namespace aicsim
