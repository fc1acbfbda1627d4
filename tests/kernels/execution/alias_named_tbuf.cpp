// A name of Ascend C does not make a kernel one.
#include <pto/pto-inst.hpp>
using namespace pto;
using Row = Tile<TileType::Vec, int32_t, 1, 8>;
using Gm = GlobalTensor<int32_t, Shape<1, 1, 1, 1, 8>, Stride<1, 1, 1, 8, 1>>;
#define ALL pipe_barrier(PIPE_ALL)
AICORE inline int first(Row& r) {
    return r.GetValue(0);
}
extern "C" __global__ AICORE void k(__gm__ int32_t* gm) {
    Row a;
    TASSIGN(a, 0);
    using TBuf = Row;
    TBuf b;
    TASSIGN(b, 64);
    TEXPANDS(b, 5);
    ALL;
    Gm g(gm);
    TSTORE(g, b);
}
