// One short program for each rule of time, chosen by `which`.
#include <pto/pto-inst.hpp>

using namespace pto;

namespace {

using Row = Tile<TileType::Vec, float, 1, 1024>;
using Span = GlobalTensor<float, Shape<1, 1, 1, 1, 1024>, pto::Stride<1024, 1024, 1024, 1024, 1>>;
using Narrow = Tile<TileType::Vec, float, 32, 32>;
using Window = GlobalTensor<float, Shape<1, 1, 1, 32, 32>, pto::Stride<1, 1, 1, 256, 1>>;

constexpr int kBytes = 4096;

AICORE Row row_at(int address) {
    Row row;
    TASSIGN(row, address);
    return row;
}

// 16 repeats.
AICORE void add(int number, int gap = 0) {
    Row sum = row_at((4 + number) * kBytes), a = row_at(0), b = row_at(kBytes + gap);
    TADD(sum, a, b);
}

AICORE void load(int number, __gm__ float* from) {
    Row row = row_at(number * kBytes);
    Span span(from);
    TLOAD(row, span);
}

AICORE void adds(int count) {
    for (int i = 0; i < count; ++i) add(i);
}

}  // namespace

extern "C" __global__ AICORE void rules(__gm__ float* x, int which, int n) {
    switch (which) {
        case 0:
            return adds(n);
        case 1:
            add(0);
            pipe_barrier(PIPE_V);
            return add(1);
        case 2:
            load(0, x);
            set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
            if (n > 0) load(2, x + 1024);
            wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
            return add(0);
        case 3:
            load(0, x);
            pipe_barrier(PIPE_ALL);
            return add(0);
        case 4:
            wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
            adds(n);
            set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
            return;
        case 5:
            return add(0, n);
        case 6:
            for (int i = 0; i < 2 * n; ++i) {
                load(0, x + i % n * 1024);
                pipe_barrier(PIPE_MTE2);
            }
            return;
        case 7:
            return load(0, x + get_block_idx() * 1024);
        case 8:
            for (int i = 0; i < n; ++i) static_cast<void>(*static_cast<volatile __gm__ float*>(x + i) + 1);
            return;
        case 9: {
            Narrow tile;
            TASSIGN(tile, 0);
            Window window(x + n);
            TLOAD(tile, window);
            return;
        }
        case 10:
            for (int i = 0; i < n; ++i) {
                load(0, x);
                pipe_barrier(PIPE_ALL);
                add(0);
                pipe_barrier(PIPE_ALL);
            }
            return;
        default:
            add(0);
            wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
            return adds(n);
    }
}
