// The device memory that a host program has allocated and that nothing has written yet.
#pragma once

#include "models/byte_set.hpp"
#include "models/global_memory.hpp"

namespace aicsim::sim {

class UnwrittenGm {
public:
    explicit UnwrittenGm(const models::GlobalMemory& gm) : gm_(gm) {}

    // By its bounding box.
    [[nodiscard]] bool may_hold(const isa::Region& region) const {
        const models::ByteSet* set =
            gm_.has_host_uses() && !region.empty() ? set_at(region.begin()) : nullptr;
        return set != nullptr && set->has_any(region.begin(), region.end() - region.begin());
    }
    [[nodiscard]] bool holds_all(uint64_t address, uint64_t bytes) const {
        const models::ByteSet* set = set_at(address);
        return set != nullptr && set->has_all(address, bytes);
    }
    [[nodiscard]] uint64_t alike(uint64_t address, uint64_t bytes) const {
        const models::ByteSet* set = set_at(address);
        return set != nullptr ? set->alike(address, bytes) : bytes;
    }
    void note_write(const isa::Region& region) const {
        if (may_hold(region)) set_at(region.begin())->remove(region);
    }

private:
    [[nodiscard]] models::ByteSet* set_at(uint64_t address) const {
        const models::Buffer* buffer = gm_.owner(address);
        return buffer != nullptr ? buffer->host.unwritten.get() : nullptr;
    }

    const models::GlobalMemory& gm_;
};

}  // namespace aicsim::sim
