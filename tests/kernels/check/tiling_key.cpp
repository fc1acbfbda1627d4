// One value of a 64-bit key skips a flag. -DFIXED cures it.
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
template <bool kFast>
AICORE void go(Row& a, Row& b) {
    if constexpr (!kFast || kFixed) SYNC(MTE2, V);
    TADD(b, a, a);
}
extern "C" __global__ AICORE void k(__gm__ float* out, __gm__ float* x, uint64_t key) {
    Row a, b;
    TASSIGN(a, 0);
    TASSIGN(b, 0x400);
    Gm src(x), dst(out);
    TLOAD(a, src);
    switch (key) {
        case 100000000:
            go<false>(a, b);
            break;
        case 100000001:
            go<true>(a, b);
            break;
        default:
            go<false>(a, b);
    }
    SYNC(V, MTE3);
    TSTORE(dst, b);
}
