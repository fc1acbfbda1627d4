// The common cases of runs.hpp and arithmetic.hpp on the host's widest vectors, chosen at run time. Every
// dispatch target gives the same bits: there is no fused multiply-add and no approximate instruction.
// Each function returns false, having done nothing, for a case that it lacks.
#pragma once

#include "isa/numbers/arithmetic.hpp"

namespace aicsim::isa::simd {

// Division, exp, log and the roots take magnitudes below `smallest` for zero.
bool combine_floats(BinaryOp op, std::byte* dst, Source a, Source b, size_t count, float smallest);
bool transform_floats(UnaryOp op, std::byte* dst, const std::byte* src, size_t count, float smallest);
bool combine_int32(BinaryOp op, std::byte* dst, Source a, Source b, size_t count);

enum class Relation : uint8_t { Unordered = 0, Less = 1, Equal = 2, Greater = 4 };
void relate_floats(Relation* dst, const float* a, const float* b, size_t count);

bool convert(Type to, std::byte* dst, Type from, const std::byte* src, size_t count, Rounding rounding,
             Overflow overflow);

// Copies of long runs that do not overlap. The first is for a source that is in none of the host's caches.
// The second neither reads its destination nor leaves it there.
void copy_from_afar(std::byte* dst, const std::byte* src, size_t bytes);
void copy_past_cache(std::byte* dst, const std::byte* src, size_t bytes);
// Other threads may not see such copies before this.
void publish_copies();

}  // namespace aicsim::isa::simd
