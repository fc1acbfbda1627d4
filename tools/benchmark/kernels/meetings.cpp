// In each round every block adds one to its neighbour's row, and then all meet.
#include <cstdint>
#include <pto/pto-inst.hpp>

using namespace pto;

extern "C" __global__ AICORE void meetings(__gm__ float* rows, int32_t rounds) {
    constexpr int kCols = 64;
    Tile<TileType::Vec, float, 1, kCols> x;
    TASSIGN(x, 0);
    for (int32_t round = 0; round < rounds; ++round) {
        GlobalTensor<float, Shape<1, 1, 1, 1, kCols>, Stride<1, 1, 1, kCols, 1>> row(
            rows + (get_block_idx() + round) % get_block_num() * kCols);
        TLOAD(x, row);
        pipe_barrier(PIPE_ALL);
        TADDS(x, x, 1.0F);
        pipe_barrier(PIPE_ALL);
        TSTORE(row, x);
        pipe_barrier(PIPE_ALL);
        SYNCALL();
    }
}
