// The calibration kit for a2a3: each kernel repeats one thing whose cost is assumed or weakly known, and the
// program prints their times for calibrate.py. docs/timing-model.md says how to build it.
#include <acl/acl.h>
#include <runtime/rt_ffts.h>

#include <cstdio>
#include <pto/pto-inst.hpp>

using namespace pto;

constexpr int kTrips = 4000;
constexpr int kClusters = 20;  // that every part has
constexpr int kManyBlocks = 960;
constexpr int kLineBytes = 64;
constexpr size_t kGmBytes = size_t{kTrips} * kLineBytes;

#if defined(__DAV_VEC__)
namespace {

using Row = Tile<TileType::Vec, float, 1, 64>;

struct Tiles {
    Row a, b, c, zeros;
    Tile<TileType::Vec, half, 1, 64> halves;
    Tile<TileType::Vec, uint8_t, 1, 32, BLayout::RowMajor, 1, 8> mask;
    Tile<TileType::Vec, float, 1, 1024> keys;
    Tile<TileType::Vec, uint32_t, 1, 1024> places;
    Tile<TileType::Vec, float, 1, 2048> records, merged;

    AICORE Tiles() {
        TASSIGN(a, 0x0);
        TASSIGN(b, 0x100);
        TASSIGN(zeros, 0x200);
        TASSIGN(halves, 0x300);
        TASSIGN(mask, 0x400);
        TASSIGN(c, 0x800);
        TASSIGN(keys, 0x1000);
        TASSIGN(places, 0x2000);
        TASSIGN(records, 0x3000);
        TASSIGN(merged, 0x5000);
        TEXPANDS(a, 1.0F);
        TEXPANDS(b, 2.0F);
        TEXPANDS(c, 0.0F);
        TEXPANDS(zeros, 0.0F);
        TEXPANDS(keys, 1.0F);
        TEXPANDS(places, 0U);
        TEXPANDS(records, 1.0F);
        pipe_barrier(PIPE_ALL);
        set_cmpmask((__ubuf__ void*)zeros.data());
        pipe_barrier(PIPE_ALL);
    }
};

AICORE inline __ubuf__ float* floats(Row& row) {
    return (__ubuf__ float*)row.data();
}

AICORE inline __ubuf__ uint32_t* words(Row& row) {
    return (__ubuf__ uint32_t*)row.data();
}

}  // namespace

// A macro, since the device compiler is strict about lambdas in device code.
#define REPEAT_ON_VECTOR(...)                       \
    if (get_subblockid() == 0) {                    \
        Tiles t;                                    \
        for (int trip = 0; trip < kTrips; ++trip) { \
            __VA_ARGS__;                            \
        }                                           \
        pipe_barrier(PIPE_ALL);                     \
    }
#else
#define REPEAT_ON_VECTOR(...)
#endif

// For what takes only a few cycles, so that the launch itself does not count.
#define REPEAT_OFTEN(...) REPEAT_ON_VECTOR(for (int turn = 0; turn < 8; ++turn) { __VA_ARGS__; })
#define DRAINED(...) REPEAT_ON_VECTOR(__VA_ARGS__; pipe_barrier(PIPE_V))

extern "C" __global__ AICORE void probe_barrier_all(__gm__ uint8_t* gm, uint64_t signals) {
    REPEAT_ON_VECTOR(pipe_barrier(PIPE_ALL))
}

extern "C" __global__ AICORE void probe_flag(__gm__ uint8_t* gm, uint64_t signals) {
    REPEAT_OFTEN(set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0); wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
                 set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0); wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0))
}

extern "C" __global__ AICORE void probe_issue(__gm__ uint8_t* gm, uint64_t signals) {
    REPEAT_OFTEN(vcmp_lt(floats(t.a), floats(t.b), 1, 1, 1, 1, 8, 8, 8))
}

extern "C" __global__ AICORE void probe_scalar_miss(__gm__ uint8_t* gm, uint64_t signals) {
    REPEAT_ON_VECTOR((void)*(volatile __gm__ int32_t*)(gm + trip * kLineBytes))
}

extern "C" __global__ AICORE void probe_store(__gm__ uint8_t* gm, uint64_t signals) {
    REPEAT_ON_VECTOR(copy_ubuf_to_gm(gm, (__ubuf__ uint8_t*)t.records.data(), 0, 1, 256, 0, 0);
                     pipe_barrier(PIPE_ALL))
}

extern "C" __global__ AICORE void probe_convert(__gm__ uint8_t* gm, uint64_t signals) {
    DRAINED(TCVT(t.halves, t.a, RoundMode::CAST_RINT))
}

extern "C" __global__ AICORE void probe_compare(__gm__ uint8_t* gm, uint64_t signals) {
    DRAINED(TCMP(t.mask, t.a, t.b, CmpMode::LT))
}

extern "C" __global__ AICORE void probe_compare_scalar(__gm__ uint8_t* gm, uint64_t signals) {
    DRAINED(TCMPS(t.mask, t.a, 0.0F, CmpMode::LT))
}

extern "C" __global__ AICORE void probe_fill(__gm__ uint8_t* gm, uint64_t signals) {
    DRAINED(TEXPANDS(t.c, 1.0F))
}

extern "C" __global__ AICORE void probe_sqrt(__gm__ uint8_t* gm, uint64_t signals) {
    DRAINED(TSQRT(t.c, t.a))
}

extern "C" __global__ AICORE void probe_multiply_add(__gm__ uint8_t* gm, uint64_t signals) {
    DRAINED(vmla(floats(t.c), floats(t.a), floats(t.b), 1, 1, 1, 1, 8, 8, 8))
}

extern "C" __global__ AICORE void probe_select(__gm__ uint8_t* gm, uint64_t signals) {
    DRAINED(vsel(floats(t.c), floats(t.a), floats(t.b), 1, 1, 1, 1, 8, 8, 8, 0))
}

extern "C" __global__ AICORE void probe_broadcast(__gm__ uint8_t* gm, uint64_t signals) {
    DRAINED(vbrcb(words(t.c), words(t.a), 1, 8, 1))
}

extern "C" __global__ AICORE void probe_reduce_repeat(__gm__ uint8_t* gm, uint64_t signals) {
    DRAINED(vcadd(floats(t.c), floats(t.a), 1, 1, 1, 8, false))
}

extern "C" __global__ AICORE void probe_reduce_block(__gm__ uint8_t* gm, uint64_t signals) {
    DRAINED(vcgadd(floats(t.c), floats(t.a), 1, 1, 1, 8))
}

extern "C" __global__ AICORE void probe_gather(__gm__ uint8_t* gm, uint64_t signals) {
    DRAINED(vgather(words(t.c), words(t.zeros), 0, 8, 1))
}

extern "C" __global__ AICORE void probe_ub_copy(__gm__ uint8_t* gm, uint64_t signals) {
    DRAINED(copy_ubuf_to_ubuf(floats(t.c), floats(t.a), 0, 1, 8, 0, 0))
}

extern "C" __global__ AICORE void probe_sort(__gm__ uint8_t* gm, uint64_t signals) {
    DRAINED(TSORT32(t.records, t.keys, t.places))
}

extern "C" __global__ AICORE void probe_merge(__gm__ uint8_t* gm,
                                              uint64_t signals){DRAINED(TMRGSORT(t.merged, t.records, 64))}

AICORE inline void round_trips(uint64_t signals, int trips) {
    constexpr uint64_t kWithinCluster = 1 | 2 << 4;
    set_ffts_base_addr(signals);
    for (int trip = 0; trip < trips; ++trip) {
#if defined(__DAV_CUBE__)
        ffts_cross_core_sync(PIPE_FIX, kWithinCluster);
        wait_flag_dev(1);
#elif defined(__DAV_VEC__)
        wait_flag_dev(0);
        ffts_cross_core_sync(PIPE_MTE3, kWithinCluster | 1 << 8);
#endif
    }
}

extern "C" __global__ AICORE void probe_cross_core(__gm__ uint8_t* gm, uint64_t signals) {
    round_trips(signals, kTrips);
}

extern "C" __global__ AICORE void probe_many_signals(__gm__ uint8_t* gm, uint64_t signals) {
    round_trips(signals, kTrips / 10);
}

extern "C" __global__ AICORE void probe_fixpipe(__gm__ uint8_t* gm, uint64_t signals) {
#if defined(__DAV_CUBE__)
    using Square = GlobalTensor<half, pto::Shape<1, 1, 1, 64, 64>, pto::Stride<4096, 4096, 4096, 64, 1>>;
    Tile<TileType::Mat, half, 64, 64, BLayout::ColMajor, 64, 64, SLayout::RowMajor, 512> staged;
    TileLeft<half, 64, 64> left;
    TileRight<half, 64, 64> right;
    TileAcc<float, 64, 64> product;
    TASSIGN(staged, 0x0);
    TASSIGN(left, 0x0);
    TASSIGN(right, 0x0);
    TASSIGN(product, 0x0);
    Square square((__gm__ half*)gm);
    TLOAD(staged, square);
    pipe_barrier(PIPE_ALL);
    TMOV(left, staged);
    TMOV(right, staged);
    pipe_barrier(PIPE_ALL);
    TMATMUL(product, left, right);
    pipe_barrier(PIPE_ALL);
    for (int trip = 0; trip < kTrips; ++trip) {
        TSTORE(square, product);
        pipe_barrier(PIPE_ALL);
    }
#endif
}

extern "C" __global__ AICORE void probe_blocks(__gm__ uint8_t* gm, uint64_t signals) {
#if defined(__DAV_VEC__)
    Row row;
    TASSIGN(row, 0x0);
    TEXPANDS(row, 0.0F);
#endif
}

namespace {

// Prints the shortest of a few launches.
template <class Launch>
bool time_probe(const char* name, aclrtStream stream, const Launch& launch) {
    aclrtEvent start = nullptr;
    aclrtEvent end = nullptr;
    aclrtCreateEvent(&start);
    aclrtCreateEvent(&end);
    float least = 0;
    for (int turn = 0; turn < 3; ++turn) {
        // The first launch keeps the device busy while the host queues the second.
        launch();
        aclrtRecordEvent(start, stream);
        launch();
        aclrtRecordEvent(end, stream);
        float milliseconds = 0;
        if (aclrtSynchronizeStream(stream) != ACL_SUCCESS ||
            aclrtEventElapsedTime(&milliseconds, start, end) != ACL_SUCCESS) {
            std::fprintf(stderr, "%s failed\n", name);
            return false;
        }
        if (turn == 0 || milliseconds < least) least = milliseconds;
    }
    aclrtDestroyEvent(start);
    aclrtDestroyEvent(end);
    std::printf("%s,%.3f\n", name, least * 1000);
    return true;
}

}  // namespace

int main() {
    aclrtStream stream = nullptr;
    void* memory = nullptr;
    uint64_t signals = 0;
    uint32_t length = 0;
    if (aclInit(nullptr) != ACL_SUCCESS || aclrtSetDevice(0) != ACL_SUCCESS ||
        aclrtCreateStream(&stream) != ACL_SUCCESS ||
        aclrtMalloc(&memory, kGmBytes, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS ||
        aclrtMemset(memory, kGmBytes, 0, kGmBytes) != ACL_SUCCESS ||
        rtGetC2cCtrlAddr(&signals, &length) != 0) {
        std::fputs("cannot set the device up\n", stderr);
        return 1;
    }
    auto* gm = static_cast<uint8_t*>(memory);
    bool all_ran = true;
    std::puts("probe,microseconds");
    // clang-format off
    all_ran &= time_probe("probe_barrier_all", stream, [&] { probe_barrier_all<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_flag", stream, [&] { probe_flag<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_issue", stream, [&] { probe_issue<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_scalar_miss", stream, [&] { probe_scalar_miss<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_store", stream, [&] { probe_store<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_convert", stream, [&] { probe_convert<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_compare", stream, [&] { probe_compare<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_compare_scalar", stream, [&] { probe_compare_scalar<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_fill", stream, [&] { probe_fill<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_sqrt", stream, [&] { probe_sqrt<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_multiply_add", stream, [&] { probe_multiply_add<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_select", stream, [&] { probe_select<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_broadcast", stream, [&] { probe_broadcast<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_reduce_repeat", stream, [&] { probe_reduce_repeat<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_reduce_block", stream, [&] { probe_reduce_block<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_gather", stream, [&] { probe_gather<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_ub_copy", stream, [&] { probe_ub_copy<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_sort", stream, [&] { probe_sort<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_merge", stream, [&] { probe_merge<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_cross_core", stream, [&] { probe_cross_core<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_many_signals", stream, [&] { probe_many_signals<<<kClusters, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_fixpipe", stream, [&] { probe_fixpipe<<<1, nullptr, stream>>>(gm, signals); });
    all_ran &= time_probe("probe_blocks", stream, [&] { probe_blocks<<<kManyBlocks, nullptr, stream>>>(gm, signals); });
    // clang-format on
    aclrtFree(memory);
    aclrtDestroyStream(stream);
    aclrtResetDevice(0);
    aclFinalize();
    return all_ran ? 0 : 1;
}
