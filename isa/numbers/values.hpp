// Single values of any type, held as their bits in the low end of a word.
#pragma once

#include "isa/numbers/floats.hpp"

namespace aicsim::isa {

// With the sign extended, where the type has one.
int64_t decode_integer(Type type, uint64_t bits);
// Of an integer or a floating-point type.
double decode_number(Type type, uint64_t bits);

// A float becomes an integer by way of int64, which saturates and has 0 for NaN.
uint64_t convert_value(Type to, Type from, uint64_t bits, Rounding rounding = Rounding::NearestEven,
                       Overflow overflow = Overflow::Natural);

// A Scalar operand as C++ would convert it to `type`.
uint64_t scalar_as(Type type, const abi::Operand& scalar);

// The ends of the type's order: the infinities where it has them.
uint64_t lowest_value(Type type);
uint64_t highest_value(Type type);

// Element `index` of a run. Of two packed values the low nibble comes first.
uint64_t load_element(Type type, const std::byte* run, size_t index = 0);
void store_element(Type type, std::byte* run, size_t index, uint64_t bits);

}  // namespace aicsim::isa
