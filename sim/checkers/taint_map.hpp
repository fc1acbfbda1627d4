// Which bytes of one on-chip memory are undefined, and why.
#pragma once

#include <vector>

#include "isa/memory.hpp"

namespace aicsim::sim {

// Nearly all blocks of 32 bytes are alike throughout, so bytes are tracked only in the others.
class TaintMap {
public:
    static constexpr isa::Taint kNeverWritten = 1;
    static constexpr isa::Taint kLastTaint = 0xFFFE;

    [[nodiscard]] bool is_reserved() const { return !blocks_.empty(); }
    void reserve(uint64_t capacity);

    // Whether every block that holds one of the bytes is defined throughout.
    [[nodiscard]] bool is_surely_defined(uint64_t address, uint64_t end) const {
        return end <= defined_below_ || has_no_tainted_block(address, end);
    }

    // Some taint within the bytes, or zero. Bytes past the end count as defined.
    [[nodiscard]] isa::Taint find(uint64_t address, uint64_t bytes) const;
    // How many of the bytes, from the first on, have its taint. At least one.
    [[nodiscard]] uint64_t alike(uint64_t address, uint64_t bytes) const;
    void fill(uint64_t address, uint64_t bytes, isa::Taint taint);

private:
    static constexpr isa::Taint kMixed = 0xFFFF;

    [[nodiscard]] bool has_no_tainted_block(uint64_t address, uint64_t end) const;
    void note(uint64_t first_block, uint64_t end_block, bool is_tainted);
    void fill_within_block(uint64_t address, uint64_t end, isa::Taint taint);

    std::vector<isa::Taint> blocks_;
    std::vector<isa::Taint> bytes_;
    std::vector<uint64_t> tainted_;  // a bit for each block that is not zero
    uint64_t defined_below_ = 0;     // kernels fill their memories from the bottom
};

}  // namespace aicsim::sim
