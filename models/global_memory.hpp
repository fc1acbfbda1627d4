// GM as a set of named buffers. A GM address is a host address, so that plain pointers work.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "isa/region.hpp"

namespace aicsim::models {

class ByteSet;
class Mapping;

// What a host program has done with a buffer.
struct HostUse {
    enum class Standing : uint8_t {
        Allocated,
        HostsOwn,
        Freed,
        Cached,  // freed to an allocator that keeps the bytes until it hands them out again
    };

    Standing standing = Standing::Allocated;
    uint64_t bytes_asked = UINT64_MAX;   // the rest is the allocator's padding
    std::shared_ptr<ByteSet> unwritten;  // null if all counts as written
};

struct Buffer {
    // Gives first values to the bytes at `offset`. It must be a pure function of its arguments.
    using Filler = std::function<void(isa::Type type, uint64_t offset, std::span<std::byte> bytes)>;

    std::string name;
    uint64_t address = 0;
    std::optional<uint64_t> size;            // unknown for an invented buffer
    std::optional<isa::Type> type;           // of an invented buffer: that of its first access, unless given
    std::optional<uint64_t> bytes_of_shape;  // where only its tensor's shape is known
    HostUse host;
};

class GlobalMemory {
public:
    GlobalMemory();
    ~GlobalMemory();
    GlobalMemory(const GlobalMemory&) = delete;
    GlobalMemory& operator=(const GlobalMemory&) = delete;

    // Zeroed, with a known size.
    const Buffer& allocate(std::string name, uint64_t bytes);
    // Reserved address space that is filled on first touch.
    const Buffer& invent(std::string name, std::optional<isa::Type> type, Buffer::Filler filler,
                         std::optional<uint64_t> bytes = {});
    // Zeroed, close to others of its kind, and cheap enough to make one for each task.
    const Buffer& allocate_packed(std::string name, uint64_t bytes);
    // Gives the memory of such a buffer back to the host. It stays, and reads as zero.
    void discard(const Buffer& buffer) const;
    // From now on that does nothing.
    void keep_discarded() { keeps_discarded_ = true; }
    // Later invented buffers get less room around them, so that there can be thousands.
    void make_room_for_many() { room_divisor_ = 16; }
    // Memory that the caller owns, with `guard` bytes more on each side.
    const Buffer& adopt(std::string name, void* bytes, uint64_t size, uint64_t guard = 0);
    // The same of unknown size. An access may go on to `reach`, also into a buffer that is there already.
    const Buffer& adopt_unsized(std::string name, uint64_t address, uint64_t reach);
    // False if no buffer starts there.
    bool release(uint64_t address);
    void rename(uint64_t address, std::string name);
    void give_shape(uint64_t address, uint64_t bytes);
    [[nodiscard]] bool has_shapes() const { return has_shapes_; }
    void set_host_use(uint64_t address, HostUse use);
    [[nodiscard]] bool has_host_uses() const { return has_host_uses_; }

    // Past this many filled bytes of invented buffers, `touch` throws Stop.
    void limit_filled_bytes(uint64_t bytes) { fill_limit_ = bytes; }
    [[nodiscard]] uint64_t filled_bytes() const { return filled_bytes_; }
    // Whether `prepare` has met a region that begins in no buffer.
    [[nodiscard]] bool was_missed() const { return was_missed_; }

    // The buffer that an address belongs to, even a little outside its bounds; null for a wild address.
    [[nodiscard]] const Buffer* owner(uint64_t address) const;
    // Whether every byte of the region may be touched.
    [[nodiscard]] bool holds(const isa::Region& region) const;
    // Must precede each access to a region that is held.
    void touch(const isa::Region& region, isa::Type type);
    // Both of these. Without values it touches only to give an invented buffer its type.
    bool prepare(const isa::Region& region, isa::Type type, bool with_values);
    // Whether a plain pointer reaches the bytes without a fault. Guard space does, so that a run can go on.
    [[nodiscard]] bool is_mapped(uint64_t address, uint64_t bytes) const;

private:
    struct Extent;

    Extent& reserve(std::string name, uint64_t before, std::optional<uint64_t> bytes, uint64_t after);
    [[nodiscard]] Extent* find(uint64_t address) const;
    void fill(Extent& extent, uint64_t address, uint64_t bytes);

    std::map<uint64_t, std::unique_ptr<Extent>> extents_;  // by their ends
    uint64_t next_address_;
    uint64_t room_divisor_ = 1;
    std::vector<std::unique_ptr<Mapping>> heaps_;
    uint64_t heap_used_ = 0;  // of the last
    uint64_t filled_bytes_ = 0;
    uint64_t fill_limit_ = UINT64_MAX;
    bool was_missed_ = false;
    bool has_shapes_ = false;
    bool keeps_discarded_ = false;
    bool has_host_uses_ = false;
};

}  // namespace aicsim::models
