// -DNEW adds a race in the same helper, from other call sites.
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
AICORE inline void load(Row& t, Gm& g) {
    TLOAD(t, g);
}
AICORE inline void twice(Row& d, Row& s) {
    TADD(d, s, s);
}
extern "C" __global__ AICORE void k(__gm__ float* out, __gm__ float* x, int n) {
    Row a, b;
    TASSIGN(a, 0);
    TASSIGN(b, 0x400);
    Gm src(x), dst(out), dst2(out + W);
    load(a, src);
    twice(b, a);
    pipe_barrier(PIPE_ALL);
#ifdef NEW
    Row c, d;
    TASSIGN(c, 0x800);
    TASSIGN(d, 0xc00);
    load(c, src);
    twice(d, c);
    pipe_barrier(PIPE_ALL);
    TSTORE(dst2, d);
#endif
    TSTORE(dst, b);
}
