// GM as a set of named buffers. A GM address is a host address, so that plain pointers work.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "isa/region.hpp"

namespace aicsim::models {

struct Buffer {
    // Gives first values to the bytes at `offset`. It must be a pure function of its arguments.
    using Filler = std::function<void(isa::Type type, uint64_t offset, std::span<std::byte> bytes)>;

    std::string name;
    uint64_t address = 0;
    std::optional<uint64_t> size;   // unknown for an invented buffer
    std::optional<isa::Type> type;  // of an invented buffer: that of its first access, unless given
};

class GlobalMemory {
public:
    // Zeroed, with a known size.
    const Buffer& allocate(std::string name, uint64_t bytes);
    // Reserved address space that is filled on first touch.
    const Buffer& invent(std::string name, std::optional<isa::Type> type, Buffer::Filler filler);

    // The buffer that an address belongs to, even a little outside its bounds; null for a wild address.
    [[nodiscard]] const Buffer* owner(uint64_t address) const;
    // Whether every byte of the region may be touched.
    [[nodiscard]] bool holds(const isa::Region& region) const;
    // Must precede each access to a region that is held.
    void touch(const isa::Region& region, isa::Type type);
};

}  // namespace aicsim::models
