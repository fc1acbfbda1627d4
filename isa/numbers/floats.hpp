// The floating-point formats, one value at a time. Nothing here depends on the host's rounding or NaNs.
#pragma once

#include "isa/vocabulary.hpp"

namespace aicsim::isa {

enum class Rounding : uint8_t { NearestEven, NearestAway, Down, Up, TowardZero, ToOdd };

// What becomes of a value that the type cannot hold. Natural gives infinity (NaN in a format without one)
// and wraps integers. Saturate gives the largest finite value, for infinity too, and zero for NaN.
enum class Overflow : uint8_t { Natural, Saturate };

bool is_float(Type type);
// Of one value: 4 for the packed types.
int bits_of(Type type);

// Exact. For a packed type, `bits` is one nibble.
double decode_float(Type type, uint64_t bits);
// Rounds once. Every NaN becomes the type's positive quiet NaN.
uint64_t encode_float(Type type, double value, Rounding rounding = Rounding::NearestEven,
                      Overflow overflow = Overflow::Natural);

double round_to_integer(double value, Rounding rounding);

// The nearest value that `type` holds.
inline float round_to(Type type, float value) {
    return type == Type::F32 ? value : static_cast<float>(decode_float(type, encode_float(type, value)));
}

}  // namespace aicsim::isa
