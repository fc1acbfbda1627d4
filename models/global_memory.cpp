#include "models/global_memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include "models/mapping.hpp"
#include "models/stop_cause.hpp"

namespace aicsim::models {
namespace {

constexpr uint64_t kMiB = uint64_t{1} << 20U;
constexpr uint64_t kGiB = uint64_t{1} << 30U;
// Far from where Linux and the sanitizers put anything, so that a kernel sees the same addresses each run.
constexpr uint64_t kFirstAddress = uint64_t{0x2000} << 32U;
constexpr uint64_t kGuardBytes = kGiB;
// An invented pointer may point into the middle of the real tensor. This holds any 32-bit index.
constexpr uint64_t kInventedBefore = 32 * kGiB;
constexpr uint64_t kInventedAfter = 96 * kGiB;
// So that an index which goes further still lands in no other buffer.
constexpr uint64_t kInventedGap = 384 * kGiB;
constexpr uint64_t kPageBytes = 4096;
constexpr uint64_t kHugePageBytes = 2 * kMiB;
constexpr uint64_t kHugeBuffer = 4 * kHugePageBytes;
constexpr uint64_t kHeapBytes = 1024 * kGiB;
constexpr uint64_t kLeastPackedGuard = 64 << 10;
constexpr size_t kMostKeptPages = 512;

// That of a buffer. An invented one has a bit for each page, which says whether it is filled.
struct AddressSpace {
    std::unique_ptr<Mapping> bytes, filled_pages;
    std::set<uint64_t> used_pages;  // by all the launches that have had it
};

// Exploration invents the same buffers thousands of times, and mapping them would be most of a short launch.
// What an earlier launch left in one is never seen, since each page is filled again on its first touch. By
// address.
std::map<uint64_t, AddressSpace>& spare_spaces() {
    static auto* spare = new std::map<uint64_t, AddressSpace>;
    return *spare;
}

// Whatever else lies in the way is unmapped, so that a buffer has the same address in every launch.
AddressSpace take_space(uint64_t address, uint64_t bytes, bool may_be_used) {
    const auto same = spare_spaces().find(address);
    if (may_be_used && same != spare_spaces().end() && same->second.bytes->size() == bytes)
        return std::move(spare_spaces().extract(same).mapped());
    std::erase_if(spare_spaces(), [&](const auto& entry) {
        return entry.first < address + bytes && address < entry.first + entry.second.bytes->size();
    });
    return {std::make_unique<Mapping>(bytes, address, Mapping::Use::Sparse)};
}

}  // namespace

struct GlobalMemory::Extent {
    Buffer buffer;
    uint64_t begin = 0, end = 0;   // guard space included
    uint64_t overhang = 0;         // how far an access may run past `end`
    AddressSpace space;            // empty for a buffer that was adopted
    std::vector<uint64_t> filled;  // the first pages to be
    Buffer::Filler filler;

    [[nodiscard]] bool holds(const isa::Region& region) const {
        if (!buffer.size) return region.end() <= end + overhang;
        return region.begin() >= buffer.address && region.end() <= buffer.address + *buffer.size;
    }
};

GlobalMemory::GlobalMemory() : next_address_(kFirstAddress) {}

GlobalMemory::~GlobalMemory() {
    for (auto& [end, extent] : extents_) {
        AddressSpace& space = extent->space;
        const bool is_in_place = extent->begin >= kFirstAddress && extent->end <= next_address_;
        if (!extent->filler || extent->buffer.size || !is_in_place || extent->filled.size() >= kMostKeptPages)
            continue;
        for (const uint64_t page : extent->filled) {
            space.filled_pages->data()[page / 8] = {};
            space.used_pages.insert(page);
        }
        if (space.used_pages.size() < kMostKeptPages) spare_spaces()[extent->begin] = std::move(space);
    }
}

GlobalMemory::Extent& GlobalMemory::reserve(std::string name, uint64_t before, std::optional<uint64_t> bytes,
                                            uint64_t after) {
    if (bytes > 1024 * kGiB) throw std::runtime_error(fmt::format("`{}` is larger than 1 TiB", name));
    auto extent = std::make_unique<Extent>();
    extent->space =
        take_space(next_address_, before + isa::round_up(bytes.value_or(0), kHugePageBytes) + after, !bytes);
    const Mapping& mapping = *extent->space.bytes;
    next_address_ += mapping.size();
    extent->begin = mapping.address();
    extent->end = mapping.address() + mapping.size();
    extent->buffer = {.name = std::move(name), .address = mapping.address() + before};
    std::unique_ptr<Extent>& slot = extents_[extent->end];
    slot = std::move(extent);
    return *slot;
}

const Buffer& GlobalMemory::allocate(std::string name, uint64_t bytes) {
    Extent& extent = reserve(std::move(name), kGuardBytes, bytes, kGuardBytes);
    extent.space.bytes->need(extent.buffer.address, bytes);
    if (bytes >= kHugeBuffer) extent.space.bytes->prefer_huge_pages(kGuardBytes, bytes);
    extent.buffer.size = bytes;
    return extent.buffer;
}

const Buffer& GlobalMemory::invent(std::string name, std::optional<isa::Type> type, Buffer::Filler filler,
                                   std::optional<uint64_t> bytes) {
    Extent& extent =
        reserve(std::move(name), kInventedBefore / room_divisor_, bytes, kInventedAfter / room_divisor_);
    extent.buffer.size = bytes;
    extent.buffer.type = type;
    next_address_ += kInventedGap / room_divisor_;
    extent.filler = std::move(filler);
    if (!extent.space.filled_pages)
        extent.space.filled_pages = std::make_unique<Mapping>((extent.end - extent.begin) / kPageBytes / 8);
    return extent.buffer;
}

const Buffer& GlobalMemory::allocate_packed(std::string name, uint64_t bytes) {
    if (bytes > kHeapBytes / 4) throw std::runtime_error(fmt::format("`{}` is larger than 256 GiB", name));
    const uint64_t room = isa::round_up(std::max<uint64_t>(bytes, 1), kLeastPackedGuard);
    if (heaps_.empty() || heap_used_ + 3 * room > kHeapBytes) {
        heaps_.push_back(take_space(next_address_, kHeapBytes, false).bytes);
        next_address_ += kHeapBytes;
        heap_used_ = 0;
    }
    Mapping& heap = *heaps_.back();
    heap.need(heap.address() + heap_used_, 3 * room);
    std::byte* data = heap.data() + heap_used_ + room;
    heap_used_ += 3 * room;
    return adopt(std::move(name), data, bytes, room);
}

void GlobalMemory::discard(const Buffer& buffer) const {
    if (keeps_discarded_) return;
    madvise(reinterpret_cast<void*>(buffer.address), isa::round_up(*buffer.size, kLeastPackedGuard),
            MADV_DONTNEED);
}

const Buffer& GlobalMemory::adopt(std::string name, void* bytes, uint64_t size, uint64_t guard) {
    const auto address = reinterpret_cast<uintptr_t>(bytes);
    const uint64_t end = address + std::max<uint64_t>(size, 1) + guard;
    const auto next = extents_.upper_bound(address - guard);
    if (next != extents_.end() && next->second->begin < end) {
        throw std::runtime_error(fmt::format("`{}` overlaps `{}`", name, next->second->buffer.name));
    }
    Extent& extent = *(extents_[end] = std::make_unique<Extent>());
    extent.buffer = {.name = std::move(name), .address = address, .size = size};
    extent.begin = address - guard;
    extent.end = end;
    return extent.buffer;
}

const Buffer& GlobalMemory::adopt_unsized(std::string name, uint64_t address, uint64_t reach) {
    const auto next = extents_.upper_bound(address);
    const uint64_t end = next != extents_.end() ? std::min(reach, next->second->begin) : reach;
    adopt(std::move(name), reinterpret_cast<void*>(address), end - address);
    Extent& extent = *extents_.at(end);
    extent.buffer.size.reset();
    extent.overhang = reach - end;
    return extent.buffer;
}

bool GlobalMemory::release(uint64_t address) {
    const Extent* extent = find(address);
    if (extent == nullptr || extent->buffer.address != address) return false;
    extents_.erase(extents_.find(extent->end));
    return true;
}

void GlobalMemory::give_shape(uint64_t address, uint64_t bytes) {
    find(address)->buffer.bytes_of_shape = bytes;
    has_shapes_ = true;
}

void GlobalMemory::set_host_use(uint64_t address, HostUse use) {
    find(address)->buffer.host = std::move(use);
    has_host_uses_ = true;
}

void GlobalMemory::rename(uint64_t address, std::string name) {
    if (Extent* extent = find(address)) extent->buffer.name = std::move(name);
}

GlobalMemory::Extent* GlobalMemory::find(uint64_t address) const {
    const auto found = extents_.upper_bound(address);
    return found != extents_.end() && found->second->begin <= address ? found->second.get() : nullptr;
}

const Buffer* GlobalMemory::owner(uint64_t address) const {
    const Extent* extent = find(address);
    return extent != nullptr ? &extent->buffer : nullptr;
}

bool GlobalMemory::holds(const isa::Region& region) const {
    if (region.empty()) return true;
    const Extent* extent = find(region.begin());
    return extent != nullptr && extent->holds(region);
}

bool GlobalMemory::prepare(const isa::Region& region, isa::Type type, bool with_values) {
    if (region.empty()) return true;
    const Extent* extent = find(region.begin());
    if (extent == nullptr) was_missed_ = true;
    if (extent == nullptr || !extent->holds(region)) return false;
    if (extent->filler && (with_values || !extent->buffer.type)) touch(region, type);
    return true;
}

bool GlobalMemory::is_mapped(uint64_t address, uint64_t bytes) const {
    Extent* extent = find(address);
    if (extent == nullptr || bytes > extent->end + extent->overhang - address) return false;
    if (extent->space.bytes) extent->space.bytes->need(address, bytes);
    return true;
}

void GlobalMemory::touch(const isa::Region& region, isa::Type type) {
    Extent* extent = region.empty() ? nullptr : find(region.begin());
    if (extent == nullptr || !extent->filler) return;
    if (!extent->buffer.type) extent->buffer.type = type;
    region.for_each_run([&](uint64_t address, uint64_t bytes) { fill(*extent, address, bytes); });
}

void GlobalMemory::fill(Extent& extent, uint64_t address, uint64_t bytes) {
    const uint64_t last = (address + bytes - 1 - extent.begin) / kPageBytes;
    for (uint64_t page = (address - extent.begin) / kPageBytes; page <= last; ++page) {
        std::byte& marks = extent.space.filled_pages->data()[page / 8];
        const std::byte mark = std::byte{1} << (page % 8);
        if ((marks & mark) == mark) continue;
        filled_bytes_ += kPageBytes;
        if (filled_bytes_ > fill_limit_) {
            throw Stop(StopCause::MemoryLimit,
                       fmt::format("memory limit: the launch touches over {} MiB of invented GM",
                                   fill_limit_ / kMiB));
        }
        extent.space.bytes->need(extent.begin + page * kPageBytes, kPageBytes);
        marks |= mark;
        if (extent.filled.size() < kMostKeptPages) extent.filled.push_back(page);
        // Before the buffer's start the offset wraps, which keeps the filler a function of the address.
        extent.filler(*extent.buffer.type, extent.begin + page * kPageBytes - extent.buffer.address,
                      {extent.space.bytes->data() + page * kPageBytes, kPageBytes});
    }
}

}  // namespace aicsim::models
