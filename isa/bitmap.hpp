// Bitmaps that are kept in 64-bit words.
#pragma once

#include <cstdint>
#include <utility>

namespace aicsim::isa {

inline constexpr uint64_t kWordBits = 64;

// Calls visit(word, mask) for the words of a bitmap that hold the bits from `first` up to `end`.
template <class Visit>
void for_each_word(uint64_t first, uint64_t end, Visit visit) {
    if (first >= end) return;
    const uint64_t last_word = (end - 1) / kWordBits;
    uint64_t mask = ~uint64_t{0} << first % kWordBits;
    for (uint64_t word = first / kWordBits; word < last_word; ++word)
        visit(word, std::exchange(mask, ~uint64_t{0}));
    visit(last_word, mask & ~uint64_t{0} >> (kWordBits - 1 - (end - 1) % kWordBits));
}

}  // namespace aicsim::isa
