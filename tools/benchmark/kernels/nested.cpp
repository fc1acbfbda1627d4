// Each block sums groups of eight short rows: nested loops that walk through GM, with many small stores.
#include <cstdint>
#include <pto/pto-inst.hpp>

using namespace pto;

extern "C" __global__ AICORE void nested(__gm__ float* sums, __gm__ float* rows, int32_t groups) {
    constexpr int kCols = 64;
    constexpr int kGroup = 8;
    using Row = GlobalTensor<float, Shape<1, 1, 1, 1, kCols>, Stride<1, 1, 1, kCols, 1>>;
    Tile<TileType::Vec, float, 1, kCols> row, sum;
    TASSIGN(row, 0);
    TASSIGN(sum, kCols * sizeof(float));

    for (int64_t group = get_block_idx(); group < groups; group += get_block_num()) {
        TEXPANDS(sum, 0.0F);
        for (int i = 0; i < kGroup; ++i) {
            Row from(rows + (group * kGroup + i) * kCols);
            TLOAD(row, from);
            pipe_barrier(PIPE_ALL);
            TADD(sum, sum, row);
            pipe_barrier(PIPE_ALL);
        }
        Row to(sums + group * kCols);
        TSTORE(to, sum);
        pipe_barrier(PIPE_ALL);
    }
}
