// The memory that a host program asks the runtime for.
#pragma once

#include <deque>

#include "models/global_memory.hpp"

namespace aicsim::runtime {

class Allocations {
public:
    using Standing = models::HostUse::Standing;

    explicit Allocations(models::GlobalMemory& gm) : gm_(gm) {}

    // It reads as zeros, but counts as unwritten. Throws std::runtime_error if the host has no room.
    void* allocate(uint64_t bytes, uint64_t padded_bytes);
    // Null unless the pointer is the start of an allocation that is in use.
    [[nodiscard]] const models::Buffer* find(const void* pointer) const;
    // The addresses stay known for a while, so that a later use can be named.
    void release(const models::Buffer& buffer, Standing standing);
    void note_written(const isa::Region& region) const;

    [[nodiscard]] bool has_any() const { return count_ > 0; }

private:
    models::GlobalMemory& gm_;
    uint64_t count_ = 0;
    std::deque<const models::Buffer*> released_;
    uint64_t released_bytes_ = 0;
};

}  // namespace aicsim::runtime
