// For each line of a cache, in order of arrival, whether it has been written.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "isa/bitmap.hpp"

namespace aicsim::models {

class DirtyRing {
public:
    explicit DirtyRing(uint64_t lines) : size_(std::max<uint64_t>(lines, 1)) {}

    [[nodiscard]] uint64_t room_before_wrapping() const { return size_ - next_; }

    // Adds no more lines than that. Returns how many of those that they push out were written.
    uint64_t add(uint64_t count, bool written) {
        uint64_t pushed_out = 0;
        isa::for_each_word(next_, next_ + count, [&](uint64_t index, uint64_t mask) {
            if (index == words_.size()) words_.push_back(0);
            uint64_t& word = words_[index];
            if ((word & mask) != 0) pushed_out += std::popcount(word & mask);
            word = written ? word | mask : word & ~mask;
        });
        next_ += count;
        if (next_ == size_) next_ = 0;
        return pushed_out;
    }

    // The newest line has the age zero.
    void mark(uint64_t age) {
        const uint64_t place = (next_ > age ? 0 : size_) + next_ - 1 - age;
        words_[place / isa::kWordBits] |= uint64_t{1} << place % isa::kWordBits;
    }

private:
    uint64_t size_;
    uint64_t next_ = 0;
    std::vector<uint64_t> words_;
};

}  // namespace aicsim::models
