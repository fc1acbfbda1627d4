// A scale of exactly 1 skips a flag. -DFIXED cures it.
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
    TLOAD(a, src);
    if (scale != 1.0f) {
        SYNC(MTE2, V);
        TMULS(a, a, scale);
        pipe_barrier(PIPE_V);
    }
    if (kFixed) SYNC(MTE2, V);
    TEXP(a, a);
    SYNC(V, MTE3);
    TSTORE(dst, a);
}
