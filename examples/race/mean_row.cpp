// Averages `rows` rows of 256 floats. It has a race, which shows only when rows is 1: the loop is skipped,
// and with it the only wait for MTE2.
#include <pto/pto-inst.hpp>
using namespace pto;

constexpr int kWidth = 256;
using Row = Tile<TileType::Vec, float, 1, kWidth>;
using RowInGm = GlobalTensor<float, Shape<1, 1, 1, 1, kWidth>, Stride<kWidth, kWidth, kWidth, kWidth, 1>>;

extern "C" __global__ AICORE void mean_row(__gm__ float* out, __gm__ float* in, int32_t rows) {
    Row total, next, mean;
    TASSIGN(total, 0x0);
    TASSIGN(next, 0x400);
    TASSIGN(mean, 0x800);

    RowInGm first(in);
    TLOAD(total, first);
    for (int32_t row = 1; row < rows; ++row) {
        RowInGm source(in + row * kWidth);
        TLOAD(next, source);
        set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
        wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
        TADD(total, total, next);
        set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
        wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
    }
    pipe_barrier(PIPE_V);
    TMULS(mean, total, 1.0f / static_cast<float>(rows));

    set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
    wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
    RowInGm result(out);
    TSTORE(result, mean);
}
