// ACL: memory, with the padding that the runtime's manual states.
#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

#include "aicsim/framework.h"
#include "isa/architecture.hpp"
#include "models/costs.hpp"
#include "models/junk.hpp"
#include "tools/runtime/acl_call.hpp"

namespace aicsim::runtime {
namespace {

using Standing = Allocations::Standing;
using AccessKind = isa::Access::Kind;

constexpr size_t kHostAlignment = 64;
constexpr uint64_t kDeviceAlignment = 32;
constexpr uint64_t kTensorBlockBytes = 512;

// Empty for a call that acts at once.
using OnStream = std::optional<aclrtStream>;

struct Rows {
    const void* first;
    size_t pitch, width, height;

    [[nodiscard]] isa::Region region() const {
        return isa::Region(isa::Space::Gm, reinterpret_cast<uintptr_t>(first), width)
            .repeated(static_cast<int64_t>(height), static_cast<int64_t>(pitch));
    }
    [[nodiscard]] std::byte* row(size_t number) const {
        return static_cast<std::byte*>(const_cast<void*>(first)) + number * pitch;
    }
};

// Any other memory is taken for the host's, of which nothing is known.
void require_in_bounds(const Device& device, const isa::Region& region, std::string_view role) {
    require(region.begin() != 0, fmt::format("the {} is null", role));
    const models::Buffer* buffer = device.gm.owner(region.begin());
    if (buffer == nullptr) return;
    require(buffer->host.standing != Standing::Freed, fmt::format("the {} was freed", role));
    require(device.gm.holds(region),
            fmt::format("the {} is {} bytes at offset {} of an allocation of {}", role,
                        region.end() - region.begin(), static_cast<int64_t>(region.begin() - buffer->address),
                        std::min(*buffer->size, buffer->host.bytes_asked)));
}

void require_room(size_t room, size_t bytes) {
    require(bytes <= room, fmt::format("{} bytes do not fit into {}", bytes, room));
}

// Without a source, `move_row` fills the rows.
void write_rows(Device& device, const char* function, OnStream stream, const Rows& to,
                const std::optional<Rows>& from, const std::function<void(size_t)>& move_row) {
    if (stream) device.streams.stream(*stream);
    if (to.region().empty()) return;
    Operation operation{.name = function};
    require_in_bounds(device, to.region(), "destination");
    operation.footprint.add({to.region(), AccessKind::Write});
    if (from) {
        require_in_bounds(device, from->region(), "source");
        operation.footprint.add({from->region(), AccessKind::Read});
    }
    operation.perform = [&device, to, move_row] {
        for (size_t row = 0; row < to.height; ++row) move_row(row);
        device.allocations.note_written(to.region());
    };
    if (!stream) return device.streams.perform(std::move(operation));
    device.streams.submit(device.streams.stream(*stream), std::move(operation));
}

// The runtime goes by the addresses, and ignores the kind of copy that the caller names.
aclError copy(const char* function, const Rows& to, const Rows& from, OnStream stream) {
    return acl_call(function, [&](Device& device) {
        require_room(std::min(to.pitch, from.pitch), to.width);
        write_rows(device, function, stream, to, from,
                   [to, from](size_t row) { std::memmove(to.row(row), from.row(row), to.width); });
    });
}

aclError fill(const char* function, const Rows& to, int32_t value, OnStream stream) {
    return acl_call(function, [&](Device& device) {
        require_room(to.pitch, to.width);
        write_rows(device, function, stream, to, std::nullopt,
                   [to, value](size_t row) { std::memset(to.row(row), value, to.width); });
    });
}

aclError allocate(const char* function, void** pointer, size_t bytes, uint64_t padded_bytes) {
    return acl_call(function, [&](Device& device) {
        void*& result = output(pointer) = nullptr;
        require(bytes > 0, "the size is zero");
        try {
            result = device.allocations.allocate(bytes, padded_bytes);
            if (!device.options.inspection.schedule.empty())
                models::fill_with_junk({static_cast<std::byte*>(result), padded_bytes});
        } catch (const std::runtime_error& error) {
            throw Failure(ACL_ERROR_RT_MEMORY_ALLOCATION, error.what());
        }
    });
}

const models::Buffer& allocation_at(const Device& device, const void* pointer) {
    const models::Buffer* buffer = device.allocations.find(pointer);
    require(buffer != nullptr, "the pointer is not from aclrtMalloc, or was freed");
    return *buffer;
}

}  // namespace

extern "C" {

aclError aclrtMalloc(void** pointer, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
    return allocate(
        __func__, pointer, bytes,
        isa::round_up(bytes, kDeviceAlignment) + isa::architecture_of(program_arch()).extra_padding_bytes);
}

aclError aclrtMallocAlign32(void** pointer, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
    return allocate(__func__, pointer, bytes, isa::round_up(bytes, kDeviceAlignment));
}

aclError aicsim_allocate_tensor(void** pointer, size_t bytes) {
    return allocate(__func__, pointer, bytes, isa::round_up(bytes + kDeviceAlignment, kTensorBlockBytes));
}

aclError aclrtFree(void* pointer) {
    return acl_call(__func__, [&](Device& device) {
        const models::Buffer& buffer = allocation_at(device, pointer);
        Operation operation{.name = "aclrtFree", .frees = true};
        operation.footprint.add({{isa::Space::Gm, buffer.address, *buffer.size}, AccessKind::Write});
        device.streams.perform(std::move(operation));
        device.gm.discard(buffer);
        device.allocations.release(buffer, Standing::Freed);
    });
}

aclError aicsim_free_tensor(void* pointer) {
    return acl_call(__func__, [&](Device& device) {
        device.allocations.release(allocation_at(device, pointer), Standing::Cached);
    });
}

aclError aicsim_touch_tensor(const char* operation, aclrtStream stream, const void* data,
                             size_t element_bytes, const int64_t* shape, const int64_t* strides, size_t rank,
                             int writes) {
    return acl_call(operation, [&](Device& device) {
        isa::Region region(isa::Space::Gm, reinterpret_cast<uintptr_t>(data), element_bytes);
        for (size_t axis = rank; axis-- > 0;) {
            // More axes than a region has are widened to all that they span.
            if (region.dimensions().size() == isa::Region::kMostDimensions)
                region = {isa::Space::Gm, region.begin(), region.end() - region.begin()};
            region = region.repeated(shape[axis], strides[axis] * static_cast<int64_t>(element_bytes));
        }
        if (region.empty()) return;
        Operation touch{.name = operation, .perform = [] {}};
        // No operation can be faster, and a script that times one does not divide by zero.
        touch.duration = static_cast<double>(region.bytes()) /
                         device.chip(program_arch()).costs->memory.hbm_gb_per_s / 1000;
        touch.footprint.add({region, writes != 0 ? AccessKind::Write : AccessKind::Read});
        const OperationPtr submitted = device.streams.submit(device.streams.stream(stream), std::move(touch));
        if (!submitted->has_ended) device.streams.settle();
        if (writes != 0) device.allocations.note_written(region);
    });
}

aclError aclrtMallocHost(void** pointer, size_t bytes) {
    return acl_call(__func__, [&](Device&) {
        void*& result = output(pointer) = nullptr;
        require(bytes > 0, "the size is zero");
        if (posix_memalign(&result, kHostAlignment, bytes) != 0)
            throw Failure(ACL_ERROR_BAD_ALLOC, "out of memory");
        std::memset(result, 0, bytes);
    });
}

aclError aclrtFreeHost(void* pointer) {
    return acl_call(__func__, [&](Device& device) {
        require(device.gm.owner(reinterpret_cast<uintptr_t>(pointer)) == nullptr,
                "the pointer is from aclrtMalloc");
        device.streams.settle();
        std::free(pointer);
    });
}

aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t bytes, aclrtMemcpyKind /*kind*/) {
    return copy(__func__, {to, room, bytes, 1}, {from, bytes, bytes, 1}, std::nullopt);
}

aclError aclrtMemcpyAsync(void* to, size_t room, const void* from, size_t bytes, aclrtMemcpyKind /*kind*/,
                          aclrtStream stream) {
    return copy(__func__, {to, room, bytes, 1}, {from, bytes, bytes, 1}, stream);
}

aclError aclrtMemcpy2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                       size_t height, aclrtMemcpyKind /*kind*/) {
    return copy(__func__, {to, to_pitch, width, height}, {from, from_pitch, width, height}, std::nullopt);
}

aclError aclrtMemcpy2dAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                            size_t height, aclrtMemcpyKind /*kind*/, aclrtStream stream) {
    return copy(__func__, {to, to_pitch, width, height}, {from, from_pitch, width, height}, stream);
}

aclError aclrtMemset(void* to, size_t room, int32_t value, size_t bytes) {
    return fill(__func__, {to, room, bytes, 1}, value, std::nullopt);
}

aclError aclrtMemsetAsync(void* to, size_t room, int32_t value, size_t bytes, aclrtStream stream) {
    return fill(__func__, {to, room, bytes, 1}, value, stream);
}

// L2 keeps nothing from one launch to the next, so there is nothing to maintain.
aclError aclrtCmoAsync(void* pointer, size_t bytes, aclrtCmoType /*type*/, aclrtStream stream) {
    return acl_call(__func__, [&](Device& device) {
        device.streams.stream(stream);
        require_in_bounds(device, {isa::Space::Gm, reinterpret_cast<uintptr_t>(pointer), bytes}, "range");
    });
}

}  // extern "C"

}  // namespace aicsim::runtime
