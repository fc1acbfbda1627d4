// Races that differ in what they do, and prints that hide one.
#include <pto/pto-inst.hpp>
using namespace pto;

using Row = Tile<TileType::Vec, float, 1, 64>;
using GmRow = GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<1, 1, 1, 64, 1>>;

extern "C" __global__ AICORE void same_bytes(__gm__ float* out) {
    Row row;
    TASSIGN(row, 0);
    GmRow to(out);
    TEXPANDS(row, 1.0f);
    pipe_barrier(PIPE_ALL);
    TSTORE(to, row);
}

// The first race is far apart in time and reaches no output, and the second is neither.
extern "C" __global__ AICORE void two_races(__gm__ float* out, __gm__ float* x, int delay) {
    Row unused, late, busy;
    TASSIGN(unused, 0);
    TASSIGN(late, 0x100);
    TASSIGN(busy, 0x200);
    GmRow from(x), to(out);
    TLOAD(unused, from);
    for (int i = 0; i < delay; ++i) {
        TEXPANDS(busy, 0.0f);
        pipe_barrier(PIPE_V);
    }
    TABS(busy, unused);
    pipe_barrier(PIPE_ALL);
    TLOAD(late, from);
    TSTORE(to, late);
}

extern "C" __global__ AICORE void prints(__gm__ float* out, __gm__ float* x) {
    Row small;
    TASSIGN(small, 0);
    GmRow from(x), to(out + 64 * get_block_idx());
    TLOAD(small, from);
    pipe_barrier(PIPE_ALL);
    TMULS(small, small, 1e-7f);
    TPRINT(small);
    TSTORE(to, small);
}
