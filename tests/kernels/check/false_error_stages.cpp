// Right for the few stages that a host passes, but not for an invented 16.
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
extern "C" __global__ AICORE void k(__gm__ float* out, __gm__ float* x, int n, int stages) {
    Row a, b;
    TASSIGN(a, 0);
    TASSIGN(b, 0x400);
    for (int s = 0; s < stages; ++s) set_flag(PIPE_MTE3, PIPE_MTE2, (event_t)s);
    for (int i = 0; i < n && stages > 0; ++i) {
        const int s = i % stages;
        Gm src(x + i * W), dst(out + i * W);
        TASSIGN(a, s * 0x400);
        wait_flag(PIPE_MTE3, PIPE_MTE2, (event_t)s);
        TLOAD(a, src);
        SYNC(MTE2, MTE3);
        TSTORE(dst, a);
        set_flag(PIPE_MTE3, PIPE_MTE2, (event_t)s);
    }
    for (int s = 0; s < stages; ++s) wait_flag(PIPE_MTE3, PIPE_MTE2, (event_t)s);
}
