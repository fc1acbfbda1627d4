// Stands in for tikicpulib.h, with which an operator's tests run its kernel on the CPU.
#pragma once

#include <stdlib.h>

#include <cstring>

#include "acl/acl.h"

enum class KernelMode : uint8_t { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

// The tests launch one kernel at a time, so this is the key of whichever runs.
extern "C" uint64_t* aicsim_tiling_key();

namespace AscendC {

// As a framework's allocator, it leaves room for the last block of a copy. The test fills it through plain
// pointers, which the runtime does not see, so all of it counts as written.
inline void* GmAlloc(size_t bytes) {
    constexpr size_t kBlock = 32;
    const size_t room = (bytes + 2 * kBlock - 1) / kBlock * kBlock;
    void* memory = nullptr;
    if (aclrtMalloc(&memory, room, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS)
        aclrtMemset(memory, room, 0, room);
    return memory;
}

inline void GmFree(void* memory) {
    aclrtFree(memory);
}

// The kernel's code says which cores it needs.
inline void SetKernelMode(KernelMode /*mode*/) {}

}  // namespace AscendC

#undef TILING_KEY_VAR
#define TILING_KEY_VAR (*aicsim_tiling_key())
#define ICPU_SET_TILING_KEY(key) (TILING_KEY_VAR = (key))

#ifdef __NPU_ARCH__
#define AICSIM_UNREGISTERED_TEST(suite, name) void suite##_##name##_body()
#define AICSIM_UNREGISTERED_TEST_F(Fixture, name) \
    struct Fixture##_##name : Fixture {           \
        void body();                              \
    };                                            \
    void Fixture##_##name::body()
#define ICPU_RUN_KF(kernel, blocks, ...) (kernel)(__VA_ARGS__)
#else
#define ICPU_RUN_KF(kernel, blocks, ...) \
    (::aicsim::host::configure(blocks), (kernel)(__VA_ARGS__), (void)aclrtSynchronizeDevice())
#endif
