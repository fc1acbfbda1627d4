// Flash attention on one cube core and two vector cores: out = softmax(q k^T / sqrt(128)) v.
//
// A block takes 64 queries through the keys, 128 at a time. Three rings in GM join its cores:
//
//     cube  --scores-->  vector  --weights-->  cube  --products-->  vector
//
// Each side works one step ahead of the other. The rings have 4 slots, so they wrap after 512 keys.
//
//     aicsim run examples/flash_attention/flash_attention.cpp --arg keys=4096 --blocks 2
#include <cstdint>
#include <pto/pto-inst.hpp>

using namespace pto;

namespace {

constexpr int kQueries = 64;
constexpr int kKeys = 128;
constexpr int kHead = 128;
constexpr int kSlots = 4;
constexpr uint32_t kFloatSlot = kQueries * kKeys * sizeof(float);
constexpr uint32_t kHalfSlot = kQueries * kKeys * sizeof(half);
constexpr uint32_t kWorkspacePerBlock = kSlots * (2 * kFloatSlot + kHalfSlot);
constexpr TileSplitAxis kByRows = TileSplitAxis::TILE_UP_DOWN;

#ifdef PTO_NPU_ARCH_A5
constexpr Direction kToVector = Direction::DIR_C2V_GM, kToCube = Direction::DIR_V2C_GM;
#else
constexpr Direction kToVector = Direction::DIR_C2V, kToCube = Direction::DIR_V2C;
#endif
using ScorePipe = TPipe<0, kToVector, kFloatSlot, kSlots, 1>;
using WeightPipe = TPipe<2, kToCube, kHalfSlot, kSlots, 1>;
using ProductPipe = TPipe<4, kToVector, kFloatSlot, kSlots, 1>;

// Where popped tiles land: the first two in UB, the last in L1.
constexpr uint32_t kScoresAt = 0x0, kProductsAt = 0x4000, kWeightsAt = 0x0;

struct Rings {
    ScorePipe scores;
    WeightPipe weights;
    ProductPipe products;

    AICORE explicit Rings(__gm__ uint8_t* memory)
        : scores(memory, kScoresAt, 0),
          weights(memory + kSlots * kFloatSlot, 0, kWeightsAt),
          products(memory + kSlots * (kFloatSlot + kHalfSlot), kProductsAt, 0) {}
};

template <class T, int kRows>
using Rows = GlobalTensor<T, pto::Shape<1, 1, 1, kRows, kHead>, pto::Stride<1, 1, 1, kHead, 1>>;

// Later work on `to` waits for all earlier work on `from`.
template <pipe_t kFrom, pipe_t kTo>
AICORE void order() {
    set_flag(kFrom, kTo, EVENT_ID2);
    wait_flag(kFrom, kTo, EVENT_ID2);
}

// Flags that run against the data say that a buffer is free: id 0 for the scores, id 1 for the products.
constexpr event_t kFirstHalf = EVENT_ID0, kSecondHalf = EVENT_ID1;

template <pipe_t kFrom, pipe_t kTo>
struct BuffersFree {
    AICORE BuffersFree() {
        set_flag(kFrom, kTo, kFirstHalf);
        set_flag(kFrom, kTo, kSecondHalf);
    }
    AICORE ~BuffersFree() {
        wait_flag(kFrom, kTo, kFirstHalf);
        wait_flag(kFrom, kTo, kSecondHalf);
    }
};

#ifdef __DAV_CUBE__
template <int kRows>
using Staged = Tile<TileType::Mat, half, kRows, kHead, BLayout::ColMajor, kRows, kHead, SLayout::RowMajor>;
using StagedKeys =
    Tile<TileType::Mat, half, kHead, kKeys, BLayout::RowMajor, kHead, kKeys, SLayout::ColMajor>;
using TransposedKeys =
    GlobalTensor<half, pto::Shape<1, 1, 1, kHead, kKeys>, pto::Stride<1, 1, 1, 1, kHead>, Layout::DN>;
using Left = TileLeft<half, kQueries, kHead>;
using Right = TileRight<half, kHead, kKeys>;
using Sums = TileAcc<float, kQueries, kKeys>;

template <class Pipe>
AICORE void multiply_and_push(Pipe& pipe, Left& left, Right& right, event_t buffer) {
    Sums sums;
    TASSIGN(sums, buffer * 0x8000);
    set_flag(PIPE_MTE1, PIPE_MTE2, buffer);
    order<PIPE_MTE1, PIPE_M>();
    wait_flag(PIPE_FIX, PIPE_M, buffer);
    TMATMUL(sums, left, right);
    set_flag(PIPE_M, PIPE_MTE1, buffer);
    order<PIPE_M, PIPE_FIX>();
    TPUSH<Pipe, Sums, kByRows>(pipe, sums);
    set_flag(PIPE_FIX, PIPE_M, buffer);
}

AICORE void make_scores(Rings& rings, Left& queries, __gm__ half* k) {
    StagedKeys staged;
    Right keys;
    TASSIGN(staged, 0x10000);
    TASSIGN(keys, 0x0);
    TransposedKeys source(k);

    wait_flag(PIPE_MTE1, PIPE_MTE2, kFirstHalf);
    TLOAD(staged, source);
    order<PIPE_MTE2, PIPE_MTE1>();
    wait_flag(PIPE_M, PIPE_MTE1, kFirstHalf);
    TMOV(keys, staged);
    multiply_and_push(rings.scores, queries, keys, kFirstHalf);
}

AICORE void make_products(Rings& rings, __gm__ half* v) {
    Staged<kQueries> popped;
    Staged<kKeys> staged;
    Left weights;
    Right values;
    TASSIGN(staged, 0x18000);
    TASSIGN(weights, 0x4000);
    TASSIGN(values, 0x8000);
    Rows<half, kKeys> source(v);

    wait_flag(PIPE_MTE1, PIPE_MTE2, kSecondHalf);
    TLOAD(staged, source);
    TPOP<WeightPipe, Staged<kQueries>, kByRows>(rings.weights, popped);
    order<PIPE_MTE2, PIPE_MTE1>();
    wait_flag(PIPE_M, PIPE_MTE1, kSecondHalf);
    TMOV(weights, popped);
    TMOV(values, staged);
    multiply_and_push(rings.products, weights, values, kSecondHalf);
}

AICORE void run_cube(Rings& rings, __gm__ half* q, __gm__ half* k, __gm__ half* v, int steps) {
    BuffersFree<PIPE_MTE1, PIPE_MTE2> l1;
    BuffersFree<PIPE_M, PIPE_MTE1> factors;
    BuffersFree<PIPE_FIX, PIPE_M> results;
    Staged<kQueries> staged;
    Left queries;
    TASSIGN(staged, 0x8000);
    TASSIGN(queries, 0x0);
    Rows<half, kQueries> source(q);
    TLOAD(staged, source);
    order<PIPE_MTE2, PIPE_MTE1>();
    TMOV(queries, staged);

    for (int64_t step = 0; step <= steps; ++step) {
        if (step < steps) make_scores(rings, queries, k + step * kKeys * kHead);
        if (step > 0) make_products(rings, v + (step - 1) * kKeys * kHead);
    }
}
#endif

#ifdef __DAV_VEC__
constexpr int kOwnQueries = kQueries / 2;
constexpr float kScale = 0.08838834764831845F;  // 1 / sqrt(kHead)

template <class T>
using Block = Tile<TileType::Vec, T, kOwnQueries, kKeys>;

// One value for each query. Reductions and broadcasts take it as a column, arithmetic as a row.
struct PerQuery {
    Tile<TileType::Vec, float, kOwnQueries, 1, BLayout::ColMajor> column;
    Tile<TileType::Vec, float, 1, kOwnQueries> row;

    AICORE explicit PerQuery(int number) {
        TASSIGN(column, 0x14000 + number * 0x100);
        TASSIGN(row, 0x14000 + number * 0x100);
    }
};

struct Running {
    PerQuery max{0}, sum{1};
    PerQuery rescale[2]{PerQuery{2}, PerQuery{3}};  // for the products of even and odd steps
    Block<float> out;
};

// a5 keeps vector instructions in order by itself.
AICORE void settle() {
#ifndef PTO_NPU_ARCH_A5
    pipe_barrier(PIPE_V);
#endif
}

AICORE void make_weights(Rings& rings, Running& running, PerQuery& rescale) {
    Block<float> scores, tmp;
    Block<half> weights;
    PerQuery new_max(4), step_sum(5);
    TASSIGN(tmp, 0xC000);
    TASSIGN(weights, 0x10000);

    wait_flag(PIPE_V, PIPE_MTE2, kFirstHalf);
    TPOP<ScorePipe, Block<float>, kByRows>(rings.scores, scores);
    order<PIPE_MTE2, PIPE_V>();
    TMULS(scores, scores, kScale);
    settle();
    TROWMAX(new_max.column, scores, tmp);
    settle();
    TMAX(new_max.row, new_max.row, running.max.row);
    settle();
    TSUB(rescale.row, running.max.row, new_max.row);
    TROWEXPANDSUB(scores, scores, new_max.column);
    settle();
    TEXP(rescale.row, rescale.row);
    TEXP(scores, scores);
    TMOV(running.max.row, new_max.row);
    settle();

    wait_flag(PIPE_MTE3, PIPE_V, kFirstHalf);
    TCVT(weights, scores, RoundMode::CAST_RINT);
    order<PIPE_V, PIPE_MTE3>();
    TPUSH<WeightPipe, Block<half>, kByRows>(rings.weights, weights);
    set_flag(PIPE_MTE3, PIPE_V, kFirstHalf);

    TMUL(running.sum.row, running.sum.row, rescale.row);
    TROWSUM(step_sum.column, scores, tmp);
    set_flag(PIPE_V, PIPE_MTE2, kFirstHalf);
    settle();
    TADD(running.sum.row, running.sum.row, step_sum.row);
    settle();
}

AICORE void add_products(Rings& rings, Running& running, PerQuery& rescale) {
    Block<float> products;
    TROWEXPANDMUL(running.out, running.out, rescale.column);
    settle();
    wait_flag(PIPE_V, PIPE_MTE2, kSecondHalf);
    TPOP<ProductPipe, Block<float>, kByRows>(rings.products, products);
    order<PIPE_MTE2, PIPE_V>();
    TADD(running.out, running.out, products);
    set_flag(PIPE_V, PIPE_MTE2, kSecondHalf);
    settle();
}

AICORE void run_vector(Rings& rings, __gm__ float* out, int steps) {
    BuffersFree<PIPE_V, PIPE_MTE2> popped;
    BuffersFree<PIPE_MTE3, PIPE_V> pushed;
    Running running;
    TASSIGN(running.out, 0x8000);
    TEXPANDS(running.max.row, -1e30F);
    TEXPANDS(running.sum.row, 0.0F);
    TEXPANDS(running.out, 0.0F);
    settle();

    for (int step = 0; step <= steps; ++step) {
        if (step < steps) make_weights(rings, running, running.rescale[step % 2]);
        if (step > 0) add_products(rings, running, running.rescale[(step - 1) % 2]);
    }

    TROWEXPANDDIV(running.out, running.out, running.sum.column);
    order<PIPE_V, PIPE_MTE3>();
    Rows<float, kOwnQueries> destination(out + get_subblockid() * kOwnQueries * kHead);
    TSTORE(destination, running.out);
}
#endif

}  // namespace

// q and out have 64 rows for each block, k and v have `keys` rows, a multiple of 128. The workspace has 320
// KiB for each block.
extern "C" __global__ AICORE void flash_attention(__gm__ uint64_t* ffts, __gm__ float* out, __gm__ half* q,
                                                  __gm__ half* k, __gm__ half* v, __gm__ uint8_t* workspace,
                                                  int32_t keys) {
    const int steps = keys / kKeys;
    if (steps <= 0) return;
    set_ffts_base_addr(reinterpret_cast<uint64_t>(ffts));
    const int64_t first = get_block_idx() * kQueries * kHead;
    Rings rings(workspace + get_block_idx() * kWorkspacePerBlock);
#ifdef __DAV_CUBE__
    run_cube(rings, q + first, k, v, steps);
#endif
#ifdef __DAV_VEC__
    run_vector(rings, out + first, steps);
#endif
}
