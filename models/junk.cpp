#include "models/junk.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <random>

namespace aicsim::models {

void fill_with_junk(std::span<std::byte> bytes) {
    static const auto kPattern = [] {
        std::array<uint16_t, 4099> halves{};
        std::mt19937 random;
        std::ranges::generate(halves, [&] { return (random() & 0x9FFFU) | 0x4000U; });
        return halves;
    }();
    for (size_t done = 0; done < bytes.size(); done += sizeof kPattern)
        std::memcpy(&bytes[done], kPattern.data(), std::min(sizeof kPattern, bytes.size() - done));
}

}  // namespace aicsim::models
