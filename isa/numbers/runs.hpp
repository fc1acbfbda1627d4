// Runs of `count` adjacent values in memory, at any alignment. Widening to float or int64, computing there
// and narrowing back lets an instruction serve every type with two loops.
#pragma once

#include "isa/numbers/values.hpp"

namespace aicsim::isa {

// Of 8 or 16 bits, so that int32 holds all its values.
constexpr bool is_short_integer(Type type) {
    return type >= Type::I8 && type <= Type::U16;
}

// From and to any type. Narrowing rounds to nearest even, and wraps integers.
void widen(Type type, const std::byte* from, float* to, size_t count);
void narrow(Type type, const float* from, std::byte* to, size_t count);

// From and to the integer types. A uint64 keeps its bits.
void widen(Type type, const std::byte* from, int64_t* to, size_t count);
void narrow(Type type, const int64_t* from, std::byte* to, size_t count);

// `convert_value` on each element. Unless `to` is the wider type, `dst` may equal `src`.
void convert_run(Type to, std::byte* dst, Type from, const std::byte* src, size_t count,
                 Rounding rounding = Rounding::NearestEven, Overflow overflow = Overflow::Natural);

// Rounds floats to whole numbers.
void round_run(std::byte* dst, const std::byte* src, size_t count, Rounding rounding);

// Counts a packed type in bytes.
void fill_run(Type type, std::byte* dst, uint64_t bits, size_t count);

}  // namespace aicsim::isa
