// With two blocks, the second searches through rows and so races: it does not poll.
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
    if (get_block_idx() == 0) {
        TEXPANDS(a, 5);
        ALL;
        Gm o(gm + 8);
        TSTORE(o, a);
    } else {
        for (int i = 0; i < 4; ++i) {
            Gm g(gm + 8 * i);
            TLOAD(a, g);
            ALL;
            if (a.GetValue(0) == 99) break;
            ALL;
        }
    }
}
