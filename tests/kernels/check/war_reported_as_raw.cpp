// The cube overwrites a workspace that the vector cores may still be reading.
#include <pto/pto-inst.hpp>
using namespace pto;
template <class T>
using Gm = GlobalTensor<T, Shape<1, 1, 1, 16, 16>, Stride<1, 1, 1, 16, 1>>;
AICORE inline uint16_t msg(uint16_t id) {
    return 1 | (2 << 4) | (id << 8);
}

extern "C" __global__ AICORE void reuse(__gm__ float* out, __gm__ half* in, __gm__ float* ws) {
    Gm<float> shared(ws);
#ifdef __DAV_CUBE__
    Tile<TileType::Mat, half, 16, 16, BLayout::ColMajor, 16, 16, SLayout::RowMajor> l1;
    TileLeft<half, 16, 16> a;
    TileRight<half, 16, 16> b;
    TileAcc<float, 16, 16> c;
    TASSIGN(l1, 0);
    TASSIGN(a, 0);
    TASSIGN(b, 0);
    TASSIGN(c, 0);
    Gm<half> from(in);
    TLOAD(l1, from);
    pipe_barrier(PIPE_ALL);
    TMOV(a, l1);
    TMOV(b, l1);
    pipe_barrier(PIPE_ALL);
    TMATMUL(c, a, b);
    pipe_barrier(PIPE_ALL);
    TSTORE(shared, c);  // first result
    ffts_cross_core_sync(PIPE_FIX, msg(0));
    wait_flag_dev(1);
    pipe_barrier(PIPE_ALL);
    TSTORE(shared, c);  // reuses the workspace
    pipe_barrier(PIPE_ALL);
#endif
#ifdef __DAV_VEC__
    Tile<TileType::Vec, float, 16, 16> t, u;
    TASSIGN(t, 0);
    TASSIGN(u, 0x1000);
    Gm<float> to(out + get_subblockid() * 256);
    wait_flag_dev(0);
    TLOAD(u, shared);
    set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    TADDS(u, u, 1.0f);
    set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
    wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
    TLOAD(t, shared);                         // wants the first result
    ffts_cross_core_sync(PIPE_MTE3, msg(1));  // the fault: MTE3 does not cover that load
    pipe_barrier(PIPE_ALL);
    TSTORE(to, t);
    pipe_barrier(PIPE_ALL);
#endif
}
