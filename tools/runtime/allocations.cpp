#include "tools/runtime/allocations.hpp"

#include <fmt/format.h>

#include "models/byte_set.hpp"

namespace aicsim::runtime {
namespace {

constexpr size_t kMostReleased = 1024;
constexpr uint64_t kMostReleasedBytes = uint64_t{1} << 30U;

}  // namespace

void* Allocations::allocate(uint64_t bytes, uint64_t padded_bytes) {
    const uint64_t address =
        gm_.allocate(fmt::format("allocation {}", ++count_), std::max(bytes, padded_bytes)).address;
    const auto unwritten = std::make_shared<models::ByteSet>();
    unwritten->add(address, padded_bytes);
    gm_.set_host_use(address, {.bytes_asked = bytes, .unwritten = unwritten});
    return reinterpret_cast<void*>(address);
}

const models::Buffer* Allocations::find(const void* pointer) const {
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    const models::Buffer* buffer = gm_.owner(address);
    const bool is_in_use = buffer != nullptr && buffer->address == address && buffer->host.unwritten;
    return is_in_use ? buffer : nullptr;
}

void Allocations::release(const models::Buffer& buffer, Standing standing) {
    gm_.set_host_use(buffer.address, {.standing = standing, .bytes_asked = buffer.host.bytes_asked});
    released_.push_back(&buffer);
    released_bytes_ += *buffer.size;
    while (released_.size() > kMostReleased ||
           (released_bytes_ > kMostReleasedBytes && released_.size() > 1)) {
        released_bytes_ -= *released_.front()->size;
        gm_.release(released_.front()->address);
        released_.pop_front();
    }
}

void Allocations::note_written(const isa::Region& region) const {
    const models::Buffer* buffer = region.empty() ? nullptr : gm_.owner(region.begin());
    if (buffer != nullptr && buffer->host.unwritten) buffer->host.unwritten->remove(region);
}

}  // namespace aicsim::runtime
