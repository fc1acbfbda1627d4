// With two blocks, each polls for what the other writes afterwards: a deadlock.
#include <pto/pto-inst.hpp>
using namespace pto;
using Row = Tile<TileType::Vec, int32_t, 1, 8>;
using Gm = GlobalTensor<int32_t, Shape<1, 1, 1, 1, 8>, Stride<1, 1, 1, 8, 1>>;
#define ALL pipe_barrier(PIPE_ALL)
extern "C" __global__ AICORE void k(__gm__ int32_t* gm, int n) {
    Row a;
    TASSIGN(a, 0);
    volatile __gm__ int32_t* theirs = gm + 16 * (1 - get_block_idx());
    volatile __gm__ int32_t* mine = gm + 16 * get_block_idx();
    do dcci((__gm__ void*)theirs, cache_line_t::SINGLE_CACHE_LINE);
    while (*theirs != 7);
    *mine = 7;
    dcci((__gm__ void*)mine, cache_line_t::SINGLE_CACHE_LINE);
    dsb(DSB_DDR);
}
