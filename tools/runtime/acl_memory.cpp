// ACL: memory. An allocation has exactly the size that was asked for, and starts zeroed.
#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

#include "tools/runtime/acl_call.hpp"

namespace aicsim::runtime {
namespace {

constexpr size_t kHostAlignment = 64;

// Any other memory is taken for the host's, of which nothing is known.
void require_in_bounds(const Device& device, const void* pointer, size_t bytes, std::string_view role) {
    require(pointer != nullptr, fmt::format("the {} is null", role));
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    const models::Buffer* buffer = device.gm.owner(address);
    if (buffer == nullptr) return;
    const uint64_t offset = address - buffer->address;
    require(offset <= *buffer->size && bytes <= *buffer->size - offset,
            fmt::format("the {} is {} bytes at offset {} of an allocation of {}", role, bytes,
                        static_cast<int64_t>(offset), *buffer->size));
}

void require_room(const Device& device, void* to, size_t room, size_t bytes) {
    require(bytes <= room, fmt::format("{} bytes do not fit into {}", bytes, room));
    require_in_bounds(device, to, bytes, "destination");
}

aclError copy(const char* function, void* to, size_t room, const void* from, size_t bytes,
              aclrtStream stream) {
    return acl_call(function, [&](Device& device) {
        device.stream(stream);
        if (bytes == 0) return;
        require_room(device, to, room, bytes);
        require_in_bounds(device, from, bytes, "source");
        std::memmove(to, from, bytes);
    });
}

aclError fill(const char* function, void* to, size_t room, int32_t value, size_t bytes, aclrtStream stream) {
    return acl_call(function, [&](Device& device) {
        device.stream(stream);
        require_room(device, to, room, bytes);
        std::memset(to, value, bytes);
    });
}

}  // namespace

extern "C" {

aclError aclrtMalloc(void** pointer, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
    return acl_call(__func__, [&](Device& device) {
        static uint64_t allocations = 0;
        void*& result = output(pointer) = nullptr;
        require(bytes > 0, "the size is zero");
        try {
            result = reinterpret_cast<void*>(
                device.gm.allocate(fmt::format("allocation {}", ++allocations), bytes).address);
        } catch (const std::runtime_error& error) {
            throw Failure(ACL_ERROR_RT_MEMORY_ALLOCATION, error.what());
        }
    });
}

aclError aclrtFree(void* pointer) {
    return acl_call(__func__, [&](Device& device) {
        require(device.gm.release(reinterpret_cast<uintptr_t>(pointer)),
                "the pointer is not from aclrtMalloc, or was freed");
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
        std::free(pointer);
    });
}

aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t bytes, aclrtMemcpyKind /*kind*/) {
    return copy(__func__, to, room, from, bytes, nullptr);
}

aclError aclrtMemcpyAsync(void* to, size_t room, const void* from, size_t bytes, aclrtMemcpyKind /*kind*/,
                          aclrtStream stream) {
    return copy(__func__, to, room, from, bytes, stream);
}

aclError aclrtMemset(void* to, size_t room, int32_t value, size_t bytes) {
    return fill(__func__, to, room, value, bytes, nullptr);
}

aclError aclrtMemsetAsync(void* to, size_t room, int32_t value, size_t bytes, aclrtStream stream) {
    return fill(__func__, to, room, value, bytes, stream);
}

// L2 keeps nothing from one launch to the next, so there is nothing to maintain.
aclError aclrtCmoAsync(void* pointer, size_t bytes, aclrtCmoType /*type*/, aclrtStream stream) {
    return acl_call(__func__, [&](Device& device) {
        device.stream(stream);
        require_in_bounds(device, pointer, bytes, "range");
    });
}

}  // extern "C"

}  // namespace aicsim::runtime
