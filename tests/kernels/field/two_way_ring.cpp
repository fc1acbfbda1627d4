// Each block gets SlotNum * SlotSize bytes of workspace, but a DIR_BOTH pipe takes twice that.
#include <pto/pto-inst.hpp>
using namespace pto;
constexpr int kSlot = 4096, kSlots = 2;
using Ring = TPipe<0, Direction::DIR_BOTH, kSlot, kSlots>;
using Slot = GlobalTensor<float, Shape<1, 1, 1, 8, 64>, Stride<512, 512, 512, 64, 1>>;
constexpr auto kSplit = TileSplitAxis::TILE_UP_DOWN;
extern "C" __global__ AICORE void bounce(__gm__ uint8_t* workspace) {
#ifdef FIXED
    constexpr int kRings = 2;
#else
    constexpr int kRings = 1;
#endif
    Ring ring(workspace + get_block_idx() * kRings * kSlot * kSlots, 0, 0);
#ifdef __DAV_CUBE__
    Tile<TileType::Mat, float, 16, 64, BLayout::ColMajor, 16, 64, SLayout::RowMajor> got;
    TileLeft<float, 16, 64> left;
    TileRight<float, 64, 64> right;
    TileAcc<float, 16, 64> sum;
    TASSIGN(left, 0);
    TASSIGN(right, 0);
    TASSIGN(sum, 0);
    Tile<TileType::Mat, float, 64, 64, BLayout::ColMajor, 64, 64, SLayout::RowMajor> ones;
    TASSIGN(ones, 0x10000);
    TEXPANDS(ones, 1.0f);
    TPOP<Ring, decltype(got), kSplit>(ring, got);
    pipe_barrier(PIPE_ALL);
    TMOV(left, got);
    TMOV(right, ones);
    pipe_barrier(PIPE_ALL);
    TMATMUL(sum, left, right);
    pipe_barrier(PIPE_ALL);
    TPUSH<Ring, decltype(sum), kSplit>(ring, sum);
#endif
#ifdef __DAV_VEC__
    Tile<TileType::Vec, float, 8, 64> mine, back;
    TASSIGN(mine, 0x8000);
    TEXPANDS(mine, 1.0f);
    pipe_barrier(PIPE_ALL);
    TPUSH<Ring, decltype(mine), kSplit>(ring, mine);
    TPOP<Ring, decltype(back), kSplit>(ring, back);
#endif
    pipe_barrier(PIPE_ALL);
}
