// A flag leaks only when every sequence is empty.
#include <pto/pto-inst.hpp>
using namespace pto;

extern "C" __global__ AICORE void per_token(__gm__ float* out, __gm__ int32_t* cu_seqlens) {
    Tile<TileType::Vec, float, 1, 64> t;
    TASSIGN(t, 0);
    const int tokens = cu_seqlens[1] - cu_seqlens[0];
    TEXPANDS(t, 1.0f);
    set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
    for (int i = 0; i < tokens; ++i) {
        if (i == 0) wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
        GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<1, 1, 1, 64, 1>> to(out + i * 64);
        TSTORE(to, t);
    }
    pipe_barrier(PIPE_ALL);
}
