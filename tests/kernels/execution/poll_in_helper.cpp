// With two blocks, the second polls with TLOAD, and reads the value in a helper.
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
    Gm g(gm);
    if (get_block_idx() == 0) {
        TEXPANDS(a, 5);
        ALL;
        TSTORE(g, a);
    } else {
        while (true) {
            TLOAD(a, g);
            ALL;
            if (first(a) == 5) break;
            ALL;
        }
    }
}
