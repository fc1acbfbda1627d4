// What the device compiler predefines. It is included ahead of every kernel.
#pragma once

#include <cstddef>
#include <cstdint>

#include "aicsim/control_intrinsics.hpp"
#include "aicsim/data_intrinsics.hpp"
#include "aicsim/scalar_types.hpp"
#include "aicsim/ub_pointer.hpp"

// The visibility marks an entry for the linker, which then exports nothing else.
#define __global__ __attribute__((visibility("protected"), used))
#define __aicore__
#define __host__
#define __tf__
#define __in__
#define __out__
#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __biasbuf__
#define __cce_get_tile_ptr(pointer) aicsim::reachable(pointer)
// aicsim puts AICSIM_RUNS_ON into the body of an entry that has one of these three.
#define __vector__
#define __cube__
#define __mix__(cubes, vectors) __attribute__((aligned(sizeof(aicsim::Cores<cubes, vectors, true>))))
// It says whether other streams may share the chip, which changes no result.
#define __schedmode__(mode)
#define LAUNCH_BOUND(threads)
#define __fp16 half
#define __bf16 bfloat16_t

extern "C" int dprintf(int descriptor, const char* format, ...);

namespace cce {

// To standard error, which keeps it apart from a report.
template <class... Values>
void printf(const char* format, Values... values) {
    dprintf(2, format, values...);
}

struct dim3 {
    unsigned x = 1, y = 1, z = 1;
};

template <auto kFunction, class... Arguments>
void async_invoke(dim3 /*threads*/, const Arguments&... /*arguments*/) {
    aicsim_call("refused.simt", nullptr, 0);
}

}  // namespace cce

namespace aicsim {

template <int kCubes, int kVectors, bool kHasScheduler>
struct alignas(16) Cores {
#ifndef AICSIM_ASCEND_C
    static_assert(kCubes + kVectors == 1 || (kCubes == 1 && kVectors == 2),
                  "aicsim models mixed blocks of one cube and two vector cores only");
#endif
};

// The symbol of this local function names the entry and its cores.
#define AICSIM_RUNS_ON(Name, ...)                                                                      \
    struct Name {                                                                                      \
        static int declare(aicsim::Cores<__VA_ARGS__>*) { return sizeof(aicsim::Cores<__VA_ARGS__>); } \
    };                                                                                                 \
    [[maybe_unused]] const int aicsim_##Name = Name::declare(nullptr)

// A built-in variable. It cannot be a macro, since kernels declare variables of the same name.
template <int64_t (*kRead)()>
struct BuiltIn {
    operator int64_t() const { return kRead(); }
};

}  // namespace aicsim

// A checkout of pto-isa calls these templates before it declares them, which g++ refuses in C++17.
namespace pto {
template <class>
void GRID_TPUSH_IMPL();
template <class>
void GRID_TPUSH_BCAST_IMPL();
template <class>
void GRID_TPOP_IMPL();
}  // namespace pto

inline constexpr aicsim::BuiltIn<get_block_idx> block_idx{};
inline constexpr aicsim::BuiltIn<get_block_num> block_num{};

// Two type parameters make these lose to std::min and to the kernel's own templates.
template <class First, class Second>
constexpr auto min(First a, Second b) -> decltype(a + b) {
    return b < a ? b : a;
}

template <class First, class Second>
constexpr auto max(First a, Second b) -> decltype(a + b) {
    return a < b ? b : a;
}
