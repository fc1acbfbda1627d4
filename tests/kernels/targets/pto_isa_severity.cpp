// A long conversion feeds the next instruction with no barrier, which working kernels rely on.
#include <pto/pto-inst.hpp>
using namespace pto;
template <class T>
using Gm = GlobalTensor<T, Shape<1, 1, 1, 64, 128>, Stride<1, 1, 1, 128, 1>>;

extern "C" __global__ AICORE void widen_and_double(__gm__ float* out, __gm__ half* in) {
    Tile<TileType::Vec, half, 64, 128> h;
    Tile<TileType::Vec, float, 64, 128> f, r;
    TASSIGN(h, 0);
    TASSIGN(f, 0x4000);
    TASSIGN(r, 0xc000);
    Gm<half> from(in);
    Gm<float> to(out);
    TLOAD(h, from);
    pipe_barrier(PIPE_ALL);
    TCVT(f, h, RoundMode::CAST_NONE);
    TADD(r, f, f);  // no PIPE_V barrier after a long conversion
    pipe_barrier(PIPE_ALL);
    TSTORE(to, r);
    pipe_barrier(PIPE_ALL);
}
