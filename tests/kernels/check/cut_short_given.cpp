// A fault late in a long launch, with rows=16384. -DFIXED cures it.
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
extern "C" __global__ AICORE void k(__gm__ float* out, __gm__ float* x, int rows, int batch) {
    Row a, b;
    TASSIGN(a, 0);
    TASSIGN(b, 0x400);
    for (int64_t i = 0; i < (int64_t)rows * batch; ++i) {
        Gm src(x + i * W);
        TLOAD(a, src);
        pipe_barrier(PIPE_ALL);
    }
    Gm dst(out), src(x);
    TLOAD(a, src);
    if (kFixed || (int64_t)rows * batch <= 200000) SYNC(MTE2, V);
    TADD(b, a, a);
    SYNC(V, MTE3);
    TSTORE(dst, b);
}
