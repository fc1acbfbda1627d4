// out = factor * x, with the rows shared among the blocks, and the wrapper that host code calls.
#include <pto/pto-inst.hpp>

using namespace pto;

template <class T, int kColumns>
__global__ AICORE void scale(__gm__ T* out, __gm__ T* x, float factor, int32_t rows) {
    using Row = GlobalTensor<T, Shape<1, 1, 1, 1, kColumns>, Stride<1, 1, 1, kColumns, 1>>;
    Tile<TileType::Vec, T, 1, kColumns> tile;
    TASSIGN(tile, 0);

    for (int64_t row = get_block_idx(); row < rows; row += get_block_num()) {
        Row from(x + row * kColumns);
        Row to(out + row * kColumns);
        TLOAD(tile, from);
        set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
        wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
        TMULS(tile, tile, static_cast<T>(factor));
        set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
        wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
        TSTORE(to, tile);
        set_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
        wait_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
    }
}

// Each row holds 256 floats.
extern "C" void launch_scale(void* stream, float* out, float* x, float factor, int32_t rows) {
    scale<float, 256><<<4, nullptr, stream>>>(out, x, factor, rows);
}
