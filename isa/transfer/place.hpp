// One end of a transfer: an address, and the operand that reports blame for it.
#pragma once

#include "isa/call.hpp"

namespace aicsim::isa {

struct Place {
    Place(const Tile& tile);      // NOLINT(google-explicit-constructor)
    Place(const Tensor& tensor);  // NOLINT(google-explicit-constructor)

    [[nodiscard]] Place plus(int64_t bytes) const {
        Place moved = *this;
        moved.address += static_cast<uint64_t>(bytes);
        return moved;
    }
    [[nodiscard]] Region run(int64_t offset, int64_t bytes) const {
        return {space, address + static_cast<uint64_t>(offset), static_cast<uint64_t>(bytes)};
    }

    // Adds the access unless it is empty. Alignment is required only of one that starts at `address`.
    void declare(Instruction& instruction, const Region& region, Access::Kind kind,
                 Access::Role role = Access::Role::Data) const;

    Space space;
    Type type;
    int8_t operand;
    uint16_t alignment;
    SiteId assigned_at = 0;
    uint64_t address;
};

}  // namespace aicsim::isa
