// A race behind a comparison of floats. -DFIXED cures it.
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
extern "C" __global__ AICORE void k(__gm__ float* out, __gm__ float* x, float scale) {
    Row a, b;
    TASSIGN(a, 0);
    TASSIGN(b, 0x400);
    Gm src(x), dst(out);
    TEXPANDS(a, 0.0f);
    if (scale < 1.0f) return;
    pipe_barrier(PIPE_ALL);
    TLOAD(a, src);
    if (kFixed) SYNC(MTE2, V);
    TADD(b, a, a);
    if (kFixed) SYNC(V, MTE3);
    TSTORE(dst, b);
}
