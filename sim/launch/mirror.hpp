// A caller's array as a buffer of GM. Only the pages that a kernel touches are copied there and back, so a
// launch has the addresses and the guard space of any other, at a cost that the array's size does not change.
#pragma once

#include "models/global_memory.hpp"

namespace aicsim::sim {

class Mirror {
public:
    Mirror(models::GlobalMemory& gm, std::string name, std::span<std::byte> array);
    Mirror(const Mirror&) = delete;
    Mirror& operator=(const Mirror&) = delete;

    [[nodiscard]] const models::Buffer& buffer() const { return buffer_; }
    [[nodiscard]] bool has_changed() const;
    void write_back() const;

private:
    void fill(uint64_t offset, std::span<std::byte> page);
    [[nodiscard]] const std::byte* copy_of(std::span<std::byte> part) const;

    std::span<std::byte> array_;
    std::vector<std::span<std::byte>> touched_;
    const models::Buffer& buffer_;
};

}  // namespace aicsim::sim
