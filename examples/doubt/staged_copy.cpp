// Copies `rows` rows through a ring of `stages` buffers, each with an event id of its own. It is right for up
// to eight stages, and nothing in it says that the host never passes more.
#include <pto/pto-inst.hpp>
using namespace pto;

constexpr int kWidth = 256;
using Row = Tile<TileType::Vec, float, 1, kWidth>;
using RowInGm = GlobalTensor<float, Shape<1, 1, 1, 1, kWidth>, Stride<kWidth, kWidth, kWidth, kWidth, 1>>;

extern "C" __global__ AICORE void staged_copy(__gm__ float* out, __gm__ float* in, int rows, int stages) {
    for (int stage = 0; stage < stages; ++stage) set_flag(PIPE_MTE3, PIPE_MTE2, event_t(stage));
    for (int row = 0; row < rows && stages > 0; ++row) {
        const int stage = row % stages;
        Row buffer;
        TASSIGN(buffer, stage * kWidth * sizeof(float));
        RowInGm source(in + row * kWidth), result(out + row * kWidth);
        wait_flag(PIPE_MTE3, PIPE_MTE2, event_t(stage));
        TLOAD(buffer, source);
        set_flag(PIPE_MTE2, PIPE_MTE3, EVENT_ID0);
        wait_flag(PIPE_MTE2, PIPE_MTE3, EVENT_ID0);
        TSTORE(result, buffer);
        set_flag(PIPE_MTE3, PIPE_MTE2, event_t(stage));
    }
    for (int stage = 0; stage < stages; ++stage) wait_flag(PIPE_MTE3, PIPE_MTE2, event_t(stage));
}
