// Transposition in vectors of 16 bytes, which every host has.
#pragma once

#include <cstddef>
#include <cstdint>

namespace aicsim::isa {

// Element (row, col) of the source becomes (col, row). The pitches count bytes.
struct Transposition {
    int64_t element_bytes;
    int64_t rows, cols;
    int64_t to_pitch, from_pitch;

    // Whether it divides into squares of vectors, as `run` requires.
    [[nodiscard]] bool fits_vectors() const;
    void run(std::byte* to, const std::byte* from) const;
};

}  // namespace aicsim::isa
