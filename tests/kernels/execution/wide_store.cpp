// A store of 32 bytes stays in the scalar cache like any other. -DFIXED flushes it.
#include <pto/pto-inst.hpp>
using namespace pto;
constexpr int W = 256;
using Row = Tile<TileType::Vec, float, 1, W>;
using Gm = GlobalTensor<float, Shape<1, 1, 1, 1, W>, Stride<W, W, W, W, 1>>;
#define SYNC(a, b)                                \
    do {                                          \
        set_flag(PIPE_##a, PIPE_##b, EVENT_ID0);  \
        wait_flag(PIPE_##a, PIPE_##b, EVENT_ID0); \
    } while (0)
#ifdef FIXED
constexpr bool kFixed = true;
#else
constexpr bool kFixed = false;
#endif
#include <algorithm>
#include <cstdio>
#include <cstring>
extern "C" __global__ AICORE void k(__gm__ float* out, __gm__ float* x) {
    Row a, b;
    TASSIGN(a, 0);
    TASSIGN(b, 0x400);
    typedef float v8 __attribute__((vector_size(32)));
    *reinterpret_cast<__gm__ v8*>(x) = v8{1};
    if (kFixed) {
        dcci(x, cache_line_t::SINGLE_CACHE_LINE);
        dsb(DSB_DDR);
    }
    pipe_barrier(PIPE_ALL);
    Gm src(x), dst(out);
    TLOAD(a, src);
    SYNC(MTE2, MTE3);
    TSTORE(dst, a);
}
