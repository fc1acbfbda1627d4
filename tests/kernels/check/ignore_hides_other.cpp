// A comment that is meant for V after V stands on a line with another race. -DFIXED cures it.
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
extern "C" __global__ AICORE void k(__gm__ float* out, __gm__ float* x) {
    Row a, b;
    TASSIGN(a, 0);
    TASSIGN(b, 0x400);
    Row c;
    TASSIGN(c, 0x800);
    Gm src(x), dst(out), o2(x + W);
    TLOAD(a, src);
    SYNC(MTE2, V);
    TMULS(c, a, 2.0f);
    TADD(b, c, c);  // aicsim: ignore race - V after V is fine on our part
    if (kFixed) SYNC(V, MTE3);
    TSTORE(dst, b);
}
