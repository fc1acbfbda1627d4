// z = x + y in fp16: the variants of the Ascend C add example, in PTO.
//   TOTAL elements in all, TILE at a time, in BUFFERS buffers.
//   GAP bytes lie between the tiles of x and y.
//   SERIAL makes the next load wait for the store, and ON_S adds on S.
#include <pto/pto-inst.hpp>

#ifndef TOTAL
#define TOTAL (1 << 20)
#define TILE 4096
#define BUFFERS 1
#define GAP 0
#define SERIAL 0
#define ON_S 0
#endif

using namespace pto;

namespace {

using Row = Tile<TileType::Vec, half, 1, TILE, BLayout::RowMajor, 1, DYNAMIC>;
using Span = GlobalTensor<half, Shape<1, 1, 1, 1, DYNAMIC>, pto::Stride<TILE, TILE, TILE, TILE, 1>>;

constexpr pipe_t kAdder = ON_S ? PIPE_S : PIPE_V;
constexpr pipe_t kFrees = SERIAL ? PIPE_MTE3 : kAdder;

AICORE void signal(pipe_t from, pipe_t to, event_t id) {
    set_flag(from, to, id);
    wait_flag(from, to, id);
}

AICORE void add_tile(__gm__ half* z, __gm__ half* x, __gm__ half* y, int count, int slot) {
    constexpr int kBytes = TILE * sizeof(half);
    const auto id = static_cast<event_t>(slot);
    const int base = slot * (3 * kBytes + 2 * GAP);
    Row a(count), b(count), sum(count);
    TASSIGN(a, base);
    TASSIGN(b, base + kBytes + GAP);
    TASSIGN(sum, base + 2 * kBytes + GAP);
    Span from_x(x, {count}), from_y(y, {count}), to(z, {count});

    wait_flag(kFrees, PIPE_MTE2, id);
    TLOAD(a, from_x);
    TLOAD(b, from_y);
    signal(PIPE_MTE2, kAdder, id);
    if (!SERIAL) wait_flag(PIPE_MTE3, kAdder, id);
    if (ON_S) {
        for (int i = 0; i < count; ++i) {
            sum.SetValue(
                i, static_cast<half>(static_cast<float>(a.GetValue(i)) + static_cast<float>(b.GetValue(i))));
        }
    } else {
        TADD(sum, a, b);
    }
    if (!SERIAL) set_flag(kAdder, PIPE_MTE2, id);
    signal(kAdder, PIPE_MTE3, id);
    TSTORE(to, sum);
    set_flag(PIPE_MTE3, SERIAL ? PIPE_MTE2 : kAdder, id);
}

}  // namespace

extern "C" __global__ AICORE void add(__gm__ half* z, __gm__ half* x, __gm__ half* y) {
    constexpr int64_t kAligned = 256;
    const int64_t share = (TOTAL / get_block_num() + kAligned - 1) / kAligned * kAligned;
    const int64_t begin = get_block_idx() * share;
    const int64_t end = begin + share < TOTAL ? begin + share : TOTAL;

    for (int slot = 0; slot < BUFFERS; ++slot) {
        set_flag(kFrees, PIPE_MTE2, static_cast<event_t>(slot));
        if (!SERIAL) set_flag(PIPE_MTE3, kAdder, static_cast<event_t>(slot));
    }
    for (int64_t at = begin, turn = 0; at < end; at += TILE, ++turn) {
        add_tile(z + at, x + at, y + at, end - at < TILE ? end - at : TILE, turn % BUFFERS);
    }
    for (int slot = 0; slot < BUFFERS; ++slot) {
        wait_flag(kFrees, PIPE_MTE2, static_cast<event_t>(slot));
        if (!SERIAL) wait_flag(PIPE_MTE3, kAdder, static_cast<event_t>(slot));
    }
}
