// Stores one tile to each of `rows` rows, in strides that wrap round.
#include <cstdint>
#include <pto/pto-inst.hpp>

using namespace pto;

extern "C" __global__ AICORE void strided(__gm__ float* out, int32_t rows) {
    constexpr int kCols = 64;
    constexpr int64_t kPrime = 7919;
    Tile<TileType::Vec, float, 1, kCols> ones;
    TASSIGN(ones, 0);
    TEXPANDS(ones, 1.0F);
    pipe_barrier(PIPE_ALL);
    for (int64_t i = 0; i < rows; ++i) {
        GlobalTensor<float, Shape<1, 1, 1, 1, kCols>, Stride<1, 1, 1, kCols, 1>> row(out + i * kPrime % rows *
                                                                                               kCols);
        TSTORE(row, ones);
    }
}
