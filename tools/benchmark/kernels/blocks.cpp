// Each block adds one row, which all of them read, to a row of its own. With a pitch of zero they all race.
#include <cstdint>
#include <pto/pto-inst.hpp>

using namespace pto;

extern "C" __global__ AICORE void blocks(__gm__ float* rows, __gm__ float* bias, int32_t pitch) {
    constexpr int kCols = 64;
    using Row = GlobalTensor<float, Shape<1, 1, 1, 1, kCols>, Stride<1, 1, 1, kCols, 1>>;
    Tile<TileType::Vec, float, 1, kCols> x, y;
    TASSIGN(x, 0);
    TASSIGN(y, kCols * sizeof(float));
    Row own(rows + get_block_idx() * pitch);
    Row shared(bias);

    TLOAD(x, own);
    TLOAD(y, shared);
    set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    TADD(x, x, y);
    set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
    wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
    TSTORE(own, x);
}
