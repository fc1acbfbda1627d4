// `b` lies over the tail of `a`, which is then read under its own name.
#include <pto/pto-inst.hpp>
using namespace pto;
using Row = GlobalTensor<float, Shape<1, 1, 1, 1, 128>, Stride<1, 1, 1, 128, 1>>;

extern "C" __global__ AICORE void add(__gm__ float* out, __gm__ float* x, __gm__ float* y) {
    Tile<TileType::Vec, float, 1, 128> a, b, c;
    TASSIGN(a, 0);
    TASSIGN(b, 128 * sizeof(half));  // the fault: sized for half
    TASSIGN(c, 0x1000);
    Row gx(x), gy(y), to(out);
    TLOAD(a, gx);
    pipe_barrier(PIPE_ALL);
    TLOAD(b, gy);
    pipe_barrier(PIPE_ALL);
    TADD(c, a, b);
    pipe_barrier(PIPE_ALL);
    TSTORE(to, c);
    pipe_barrier(PIPE_ALL);
}
