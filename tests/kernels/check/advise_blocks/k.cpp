// A flag that only some block counts need.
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
    Gm src(x + get_block_idx() * W), dst(out + get_block_idx() * W);
    TLOAD(a, src);
    if (get_block_idx() == 0) {
        set_flag(PIPE_MTE2, PIPE_V, EVENT_ID1);
        wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID1);
        TMULS(a, a, 2.0f);
        pipe_barrier(PIPE_V);
    }
    set_flag(PIPE_MTE2, PIPE_V, EVENT_ID2);
    wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID2);
    TEXP(a, a);
    SYNC(V, MTE3);
    TSTORE(dst, a);
}
