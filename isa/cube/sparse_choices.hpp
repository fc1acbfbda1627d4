// A sparse B holds two of every four elements along k. Which two is kept beside L0B, two bits for each of its
// bytes. Only instructions that touch those bytes touch it, so it needs no order of its own.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

namespace aicsim::isa {

struct SparseChoices {
    static constexpr int64_t kPerByte = 4;
    static constexpr size_t kBytes = size_t{16} << 10U;

    std::shared_ptr<std::vector<uint8_t>> bytes = std::make_shared<std::vector<uint8_t>>(kBytes);

    // From 0 to 3. The second of a pair counts from 1.
    [[nodiscard]] int64_t place_among_four(uint64_t address) const {
        const unsigned choice = bytes->at(address / kPerByte) >> (address % kPerByte * 2) & 3U;
        return std::min<int64_t>(choice + address % 2, 3);
    }
};

}  // namespace aicsim::isa
