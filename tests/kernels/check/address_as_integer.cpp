// An integer argument is really an address, and a race lies behind what it points at. -DFIXED cures it.
#include <pto/pto-inst.hpp>
using namespace pto;

extern "C" __global__ AICORE void k(__gm__ float* out, __gm__ float* x, uint64_t table, int32_t batch) {
    Tile<TileType::Vec, float, 1, 64> row;
    TASSIGN(row, 0);
    out[0] = 0;
    for (int32_t i = 0; i < batch; ++i) {
        const int32_t at = reinterpret_cast<__gm__ int32_t*>(table)[i];
        GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<64, 64, 64, 64, 1>> from(x + at * 64),
            to(out + 64 + i * 64);
        TLOAD(row, from);
#ifdef FIXED
        pipe_barrier(PIPE_ALL);
#endif
        TSTORE(to, row);
        pipe_barrier(PIPE_ALL);
    }
}
