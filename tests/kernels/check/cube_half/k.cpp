// The cube half lies in a header, and has a misaligned tile. -DFIXED cures it.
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
#include "cube.h"
extern "C" __global__ AICORE void bad(__gm__ float* out, __gm__ float* x) {
    cube_part(x);
#ifdef __DAV_C220_VEC__
    Row a;
    TASSIGN(a, 0);
    Gm s(x), d(out + get_subblockid() * W);
    TLOAD(a, s);
    pipe_barrier(PIPE_ALL);
    TSTORE(d, a);
#endif
}
