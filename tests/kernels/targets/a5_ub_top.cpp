// On a5 the compiler reserves UB from 248 KiB up.
#include <pto/pto-inst.hpp>
using namespace pto;
extern "C" __global__ AICORE void k(__gm__ float* out) {
    Tile<TileType::Vec, float, 8, 256> t;
    TASSIGN(t, 248 * 1024);
    GlobalTensor<float, Shape<1, 1, 1, 8, 256>, Stride<2048, 2048, 2048, 256, 1>> g(out);
    TEXPANDS(t, 1.0f);
    pipe_barrier(PIPE_ALL);
    TSTORE(g, t);
}
