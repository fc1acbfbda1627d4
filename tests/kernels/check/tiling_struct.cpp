// A race behind members of mixed widths in a struct in GM. -DFIXED cures it.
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
struct T {
    uint64_t total;
    int32_t rows;
    uint8_t flag, mode;
};
extern "C" __global__ AICORE void k(__gm__ float* out, __gm__ float* x, __gm__ uint8_t* t) {
    Row a, b;
    TASSIGN(a, 0);
    TASSIGN(b, 0x400);
    auto* td = reinterpret_cast<__gm__ T*>(t);
    Gm src(x), dst(out);
    TLOAD(a, src);
    if (kFixed || !(td->total > 0 && td->mode == 3)) SYNC(MTE2, V);
    TADD(b, a, a);
    SYNC(V, MTE3);
    TSTORE(dst, b);
}
