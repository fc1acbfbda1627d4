// From 21 on, S fills the queue behind a wait before it issues the set.
#include <pto/pto-inst.hpp>
using namespace pto;
using Row = Tile<TileType::Vec, int32_t, 1, 8>;
using Gm = GlobalTensor<int32_t, Shape<1, 1, 1, 1, 8>, Stride<1, 1, 1, 8, 1>>;
#define ALL pipe_barrier(PIPE_ALL)
extern "C" __global__ AICORE void k(__gm__ int32_t* gm, int n) {
    Row a;
    TASSIGN(a, 0);
    Gm g(gm);
    wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
    for (int i = 0; i < (n > 20 ? 40 : 1); ++i) {
        TLOAD(a, g);
        pipe_barrier(PIPE_MTE2);
    }
    set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
}
