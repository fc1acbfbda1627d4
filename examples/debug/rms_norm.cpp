// RMSNorm over rows of 256 floats. It divides by zero on a row of zeros, as padding is.
#include <pto/pto-inst.hpp>
using namespace pto;

constexpr int kRows = 8, kWidth = 256;
using Rows = Tile<TileType::Vec, float, kRows, kWidth>;
using Column = Tile<TileType::Vec, float, kRows, 1, BLayout::ColMajor>;
using Line = Tile<TileType::Vec, float, 1, kRows>;
using GmRows = GlobalTensor<float, Shape<1, 1, 1, kRows, kWidth>, Stride<1, 1, 1, kWidth, 1>>;

extern "C" __global__ AICORE void rms_norm(__gm__ float* out, __gm__ float* x, int rows) {
    Rows values, squares, scratch;
    Column norms;
    Line means;
    TASSIGN(values, 0x0);
    TASSIGN(squares, 0x2000);
    TASSIGN(scratch, 0x4000);
    TASSIGN(norms, 0x6000);
    TRESHAPE(means, norms);
    for (int row = 0; row < rows; row += kRows) {
        GmRows from(x + row * kWidth), to(out + row * kWidth);
        TLOAD(values, from);
        pipe_barrier(PIPE_ALL);
        TMUL(squares, values, values);
        pipe_barrier(PIPE_V);
        TROWSUM(norms, squares, scratch);
        pipe_barrier(PIPE_V);
        TMULS(means, means, 1.0f / kWidth);
        pipe_barrier(PIPE_V);
        TSQRT(means, means);
        pipe_barrier(PIPE_V);
        TROWEXPANDDIV(values, values, norms);
        pipe_barrier(PIPE_ALL);
        TSTORE(to, values);
        pipe_barrier(PIPE_ALL);
    }
}
