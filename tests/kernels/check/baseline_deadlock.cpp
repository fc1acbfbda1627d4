// -DNEW adds a race behind a deadlock.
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
extern "C" __global__ AICORE void k(__gm__ float* out, __gm__ float* x, int n) {
    Row a, b;
    TASSIGN(a, 0);
    TASSIGN(b, 0x400);
    Gm src(x), dst(out);
    wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID3);
    pipe_barrier(PIPE_ALL);
    TLOAD(a, src);
#ifndef NEW
    SYNC(MTE2, V);
#endif
    TADD(b, a, a);
    SYNC(V, MTE3);
    TSTORE(dst, b);
}
