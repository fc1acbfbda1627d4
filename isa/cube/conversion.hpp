// What the fixpipe does to each value on its way out of L0C: relu, scaling and a change of type.
#pragma once

#include "isa/vocabulary.hpp"

namespace aicsim::isa {

struct Conversion {
    Type from = Type::F32;
    Type to = Type::F32;
    bool relu = false;

    // `parameters` holds the 64-bit quantisation word of each of the `count` values, or is null for a plain
    // conversion.
    void apply(std::byte* results, const std::byte* sums, const uint64_t* parameters, size_t count) const;
};

// The word that multiplies by `scale`, for results of type `to`.
uint64_t quantization_word(float scale, Type to);

}  // namespace aicsim::isa
