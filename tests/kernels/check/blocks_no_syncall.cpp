// One block reads what another writes, with nothing between them. -DFIXED cures it.
#include <pto/pto-inst.hpp>
using namespace pto;
constexpr int W = 256;
using Row = Tile<TileType::Vec, float, 1, W>;
using Gm = GlobalTensor<float, Shape<1, 1, 1, 1, W>, Stride<W, W, W, W, 1>>;
#define SYNC(a, b)                                \
    do {                                          \
        set_flag(PIPE_##a, PIPE_##b, EVENT_ID0);  \
        wait_flag(PIPE_##a, PIPE_##b, EVENT_ID0); \
    } while (0)
#ifdef FIXED
constexpr bool kFixed = true;
#else
constexpr bool kFixed = false;
#endif
extern "C" __global__ AICORE void k(__gm__ float* out, __gm__ float* x, __gm__ float* ws) {
    Row a, b;
    TASSIGN(a, 0);
    TASSIGN(b, 0x400);
    Gm src(x + get_block_idx() * W), mine(ws + get_block_idx() * W), dst(out + get_block_idx() * W);
    Gm next(ws + (get_block_idx() + 1) % get_block_num() * W);
    TLOAD(a, src);
    SYNC(MTE2, MTE3);
    TSTORE(mine, a);
    pipe_barrier(PIPE_ALL);
#ifdef FIXED
    SYNCALL<SyncCoreType::AIVOnly>();
#endif
    TLOAD(b, next);
    SYNC(MTE2, MTE3);
    TSTORE(dst, b);
}
