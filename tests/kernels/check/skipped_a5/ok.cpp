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
extern "C" __global__ AICORE void ok(__gm__ float* out, __gm__ float* x) {
    Row a;
    TASSIGN(a, 0);
    Gm s(x), d(out);
    TLOAD(a, s);
    pipe_barrier(PIPE_ALL);
    TSTORE(d, a);
}
