// Ways to pass 32 x 32 tiles through a TPipe. Tile i of `in` times the identity in `eye` is tile i again.
#include <cstdint>
#include <pto/pto-inst.hpp>
using namespace pto;

#ifdef PTO_NPU_ARCH_A5
constexpr Direction kGmToVector = DIR_C2V_GM, kGmToCube = DIR_V2C_GM;
#else
constexpr Direction kGmToVector = DIR_C2V, kGmToCube = DIR_V2C;
#endif

template <int kRows, int kCols>
using View = GlobalTensor<float, Shape<1, 1, 1, kRows, kCols>, Stride<1, 1, 1, 32, 1>>;
using Mat = Tile<TileType::Mat, float, 32, 32, BLayout::ColMajor, 32, 32, SLayout::RowMajor>;
using Acc = TileAcc<float, 32, 32>;
constexpr int kTile = 32 * 32, kSlot = 4 * kTile, kLocal = 0x10000;

static void drain() {
    pipe_barrier(PIPE_ALL);
}

#ifdef __DAV_CUBE__
static Mat load(float* from, int at) {
    Mat tile;
    TASSIGN(tile, at);
    View<32, 32> view(from);
    TLOAD(tile, view);
    return tile;
}

static Acc times_identity(Mat tile, float* eye) {
    TileLeft<float, 32, 32> left;
    TileRight<float, 32, 32> right;
    Acc acc;
    TASSIGN(left, 0);
    TASSIGN(right, 0);
    TASSIGN(acc, 0);
    Mat identity = load(eye, kSlot);
    drain();
    TMOV(left, tile);
    TMOV(right, identity);
    drain();
    TMATMUL(acc, left, right);
    drain();
    return acc;
}
#endif

template <TileSplitAxis kSplit>
struct Share {
    static constexpr int kRows = kSplit == TILE_UP_DOWN ? 16 : 32,
                         kCols = kSplit == TILE_LEFT_RIGHT ? 16 : 32;
    using Part = Tile<TileType::Vec, float, kRows, kCols>;

    static View<kRows, kCols> of(float* tiles, int i) {
        return tiles + i * kTile + get_subblockid() * ((32 - kRows) * 32 + 32 - kCols);
    }
};

template <class Fifo, TileSplitAxis kSplit>
static void tiles_to_vector(float* out, float* in, float* eye, float* ring, int pushes, int pops) {
    Fifo fifo(ring, kLocal, 0);
#ifdef __DAV_CUBE__
    for (int i = 0; i < pushes; ++i) {
        Acc acc = times_identity(load(in + i * kTile, 0), eye);
        TPUSH<Fifo, Acc, kSplit>(fifo, acc);  // push
    }
#else
    for (int i = 0; i < pops; ++i) {
        typename Share<kSplit>::Part part;
        TPOP<Fifo, decltype(part), kSplit>(fifo, part);  // pop
        drain();
        TSTORE(Share<kSplit>::of(out, i), part);
        drain();
        TFREE<Fifo, kSplit>(fifo);
    }
#endif
    drain();
}

// The second slot is popped before the first is freed.
static void slots_to_vector(float* out, float* in, float* eye, float* ring, int n, bool frees) {
    using Fifo = TPipe<2, kGmToVector, kSlot, 4>;
    Fifo fifo(ring, 0, 0);
#ifdef __DAV_CUBE__
    for (int i = 0; i < n; ++i) {
        View<32, 32> slot;
        Acc acc = times_identity(load(in + i * kTile, 0), eye);
        TALLOC<Fifo, View<32, 32>, TILE_UP_DOWN>(fifo, slot);  // allocate
        TSTORE(slot, acc);
        TPUSH<Fifo, View<32, 32>, TILE_UP_DOWN>(fifo, slot);
    }
#else
    View<16, 32> slots[2];
    Share<TILE_UP_DOWN>::Part part;
    TASSIGN(part, 0);
    for (int i = 0; i <= n; ++i) {
        if (i < n) TPOP<Fifo, View<16, 32>, TILE_UP_DOWN>(fifo, slots[i % 2]);  // hold
        if (i == 0) continue;
        TLOAD(part, slots[(i - 1) % 2]);
        if (frees) TFREE<Fifo, View<16, 32>, TILE_UP_DOWN>(fifo, slots[(i - 1) % 2]);
        drain();
        TSTORE(Share<TILE_UP_DOWN>::of(out, i - 1), part);
        drain();
    }
#endif
    drain();
}

// A ring in L1 takes fractals.
template <class Fifo, TileSplitAxis kSplit, bool kAsFractals>
static void push_from_vector(Fifo& fifo, float* in, int i) {
    using S = Share<kSplit>;
    typename S::Part part;
    TASSIGN(part, 0);
    TLOAD(part, S::of(in, i));
    drain();
    if constexpr (kAsFractals) {
        Tile<TileType::Vec, float, S::kRows, S::kCols, BLayout::ColMajor, S::kRows, S::kCols,
             SLayout::RowMajor>
            nz;
        TASSIGN(nz, kSlot);
        TMOV(nz, part);
        drain();
        TPUSH<Fifo, decltype(nz), kSplit>(fifo, nz);
    } else {
        TPUSH<Fifo, decltype(part), kSplit>(fifo, part);
    }
    drain();
}

template <Direction kDirection, TileSplitAxis kSplit>
static void tiles_to_cube(float* out, float* in, float* eye, float* ring, int n) {
    using Fifo = TPipe<4, kDirection, kSlot, 2>;
    Fifo fifo(ring, kLocal, kLocal);
    for (int i = 0; i < n; ++i) {
#ifdef __DAV_CUBE__
        Mat tile;
        TPOP<Fifo, Mat, kSplit>(fifo, tile);
        Acc acc = times_identity(tile, eye);
        TFREE<Fifo, kSplit>(fifo);
        if constexpr (kDirection == DIR_BOTH) {
            TPUSH<Fifo, Acc, kSplit>(fifo, acc);
        } else {
            TSTORE(View<32, 32>(out + i * kTile), acc);
        }
#else
        push_from_vector<Fifo, kSplit, kDirection != kGmToCube && kGmToCube != DIR_V2C>(fifo, in, i);
        if constexpr (kDirection == DIR_BOTH) {
            typename Share<kSplit>::Part part;
            TPOP<Fifo, decltype(part), kSplit>(fifo, part);
            drain();
            TSTORE(Share<kSplit>::of(out, i), part);
            drain();
            TFREE<Fifo, kSplit>(fifo);
        }
#endif
        drain();
    }
}

// The producer runs `n` tiles ahead on one ring before it serves the other, which the consumer wants first.
static void too_far_ahead(float* ring, int n) {
    using First = TPipe<0, kGmToVector, kSlot, 2>;
    using Second = TPipe<2, kGmToVector, kSlot, 2>;
    First first(ring, 0, 0);
    Second second(ring + 2 * kTile, 0, 0);
    View<32, 32> slot;
    for (int i = 0; i <= n; ++i) {
#ifdef __DAV_CUBE__
        if (i < n) TALLOC<First, View<32, 32>, TILE_UP_DOWN>(first, slot);  // full
        if (i < n) TPUSH<First, View<32, 32>, TILE_UP_DOWN>(first, slot);
        if (i == n) TALLOC<Second, View<32, 32>, TILE_UP_DOWN>(second, slot);
        if (i == n) TPUSH<Second, View<32, 32>, TILE_UP_DOWN>(second, slot);
#else
        if (i == 0) TPOP<Second, View<32, 32>, TILE_UP_DOWN>(second, slot);
        if (i == 0) TFREE<Second, View<32, 32>, TILE_UP_DOWN>(second, slot);
        if (i > 0) TPOP<First, View<32, 32>, TILE_UP_DOWN>(first, slot);
        if (i > 0) TFREE<First, View<32, 32>, TILE_UP_DOWN>(first, slot);
#endif
    }
}

static void halves_with_relu(float* out, float* in, float* eye, float* ring) {
    using Fifo = TPipe<0, DIR_C2V, kSlot, 2, 2, true>;
    Fifo fifo(ring, kLocal, 0);
#ifdef __DAV_CUBE__
    Acc acc = times_identity(load(in, 0), eye);
    TPUSH<Fifo, Acc, FixpipeParams<LayoutMode_t::NZ2ND, F322F16, ReluPreMode::NormalRelu>>(fifo, acc);
#else
    if (kGmToVector != DIR_C2V && get_subblockid() == 1) return;
    Tile<TileType::Vec, half, 32, 32> halves;
    Tile<TileType::Vec, float, 32, 32> floats;
    TASSIGN(floats, 0);
    TPOP<Fifo, decltype(halves), TILE_NO_SPLIT>(fifo, halves);
    drain();
    TCVT(floats, halves, RoundMode::CAST_NONE);
    TFREE<Fifo, TILE_NO_SPLIT>(fifo);
    drain();
    if (get_subblockid() == 0) TSTORE(View<32, 32>(out), floats);
#endif
    drain();
}

#ifdef __DAV_CUBE__
constexpr int kDisputedSlots = 4;
#else
constexpr int kDisputedSlots = 2;
#endif

extern "C" __global__ void fifo(float* out, float* in, float* eye, float* ring, int way, int n, int pops) {
    using Plain = TPipe<0, DIR_C2V, kSlot, 4>;
    switch (way) {
        case 0:
            return tiles_to_vector<Plain, TILE_UP_DOWN>(out, in, eye, ring, n, pops);
        case 1:
            return tiles_to_vector<TPipe<0, kGmToVector, kSlot, 1>, TILE_LEFT_RIGHT>(out, in, eye, ring, n,
                                                                                     pops);
        case 2:
            return tiles_to_vector<TPipe<0, DIR_C2V, kSlot, 8, 8>, TILE_LEFT_RIGHT>(out, in, eye, ring, n,
                                                                                    pops);
        case 3:
            return slots_to_vector(out, in, eye, ring, n, true);
        case 4:
            return tiles_to_cube<kGmToCube, TILE_LEFT_RIGHT>(out, in, eye, ring, n);
        case 5:
            return tiles_to_cube<DIR_V2C, TILE_UP_DOWN>(out, in, eye, ring, n);
        case 6:
            return tiles_to_cube<DIR_BOTH, TILE_LEFT_RIGHT>(out, in, eye, ring, n);
        case 7:
            return halves_with_relu(out, in, eye, ring);
        case 8:
            return tiles_to_cube<kGmToCube, TILE_NO_SPLIT>(out, in, eye, ring, n);
        case 10:
            return slots_to_vector(out, in, eye, ring, n, false);
        case 11:
            return too_far_ahead(ring, n);
        case 12:
            return tiles_to_vector<TPipe<15, DIR_C2V, kSlot, 4>, TILE_UP_DOWN>(out, in, eye, ring, n, pops);
        case 13:
            return tiles_to_vector<TPipe<0, DIR_C2V, kSlot, 2, 3>, TILE_UP_DOWN>(out, in, eye, ring, n, pops);
        case 14:
            return tiles_to_vector<TPipe<0, DIR_C2V, 0x8000, 8, 8>, TILE_UP_DOWN>(out, in, eye, ring, n,
                                                                                  pops);
        case 15:
            return tiles_to_vector<TPipe<0, DIR_C2V, kSlot, kDisputedSlots>, TILE_UP_DOWN>(out, in, eye, ring,
                                                                                           n, pops);
        default:
            return tiles_to_vector<TPipe<0, DIR_C2V, kSlot, 5>, TILE_UP_DOWN>(out, in, eye, ring, n, pops);
    }
}
