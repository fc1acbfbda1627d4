// The registers of the img2col unit, as `core.state<Img2ColRegisters>()`.
#pragma once

#include <array>
#include <cstdint>

namespace aicsim::isa {

struct Img2ColRegisters {
    struct FeatureMap {
        int64_t height = 0, width = 0;
        int64_t left = 0, right = 0, top = 0, bottom = 0;  // padding
    };
    struct Repeat {
        int64_t times = 1;
        // a5: where the result goes in L0A, in fractals.
        int64_t column_pitch = 0, first_row = 0;
    };

    // Sets A and B. a2a3 has a second set only of `maps`.
    std::array<FeatureMap, 2> maps;
    std::array<Repeat, 2> repeats;
    std::array<uint64_t, 2> pad_bits{};
    int64_t l1_boundary = 0;  // past it, reads go on from the start of L1; zero for none
};

}  // namespace aicsim::isa
