// A NaN must survive its conversion to half.
#include <pto/pto-inst.hpp>
using namespace pto;

extern "C" __global__ AICORE void zero_over_zero(__gm__ half* out) {
    Tile<TileType::Vec, float, 1, 64> z, q;
    Tile<TileType::Vec, half, 1, 64> h;
    TASSIGN(z, 0);
    TASSIGN(q, 0x100);
    TASSIGN(h, 0x200);
    GlobalTensor<half, Shape<1, 1, 1, 1, 64>, Stride<1, 1, 1, 64, 1>> to(out);

    TEXPANDS(z, 0.0f);
    pipe_barrier(PIPE_V);
    // 0 / 0
    TDIV(q, z, z);
    pipe_barrier(PIPE_V);
    TCVT(h, q, RoundMode::CAST_RINT);
    pipe_barrier(PIPE_ALL);
    TSTORE(to, h);
    pipe_barrier(PIPE_ALL);
}
