// Ways for cores to meet, and to copy `in` to `out`. `n` varies each of them.
#include <cstdint>
#include <pto/pto-inst.hpp>
using namespace pto;
using namespace pto::comm;

using Extent = Shape<1, 1, 1, DYNAMIC, DYNAMIC>;
using Matrix = GlobalTensor<float, Extent, Stride<1, 1, 1, 64, 1>>;
using Line = GlobalTensor<float, Shape<1, 1, 1, 1, 1000>, Stride<1000, 1000, 1000, 1000, 1>>;
using Staging = Tile<TileType::Vec, float, 4, 24, BLayout::RowMajor, DYNAMIC, DYNAMIC>;

static Matrix rows(float* base, int first, int count) {
    return {base + first * 64, Extent(count, 64)};
}

static Staging staging(int number) {
    Staging tile(4, 24);
    TASSIGN(tile, 0x1000 + number * 0x1000);
    return tile;
}

static void copy_rows(float* to, int to_row, float* from, int from_row) {
    TGET(rows(to, to_row, 1), rows(from, from_row, 1), staging(0));
}

// Each block fills a row and then copies its neighbour's.
static void meet(float* out, float* in, int32_t* words, int n) {
    const int block = get_block_idx(), blocks = get_block_num();
    Signal counter(words);
    for (int round = 0; round < 2; ++round) {
        copy_rows(out, round * blocks + block, round == 0 ? in : out,
                  round == 0 ? block : (block + 1) % blocks);
        if (n == 1) SYNCALL();
        if (n == 2) SYNCALL<SyncAllMode::Soft>(counter);
    }
}

// Block 0 waits for the rows of all others.
static void signal(float* out, float* in, int32_t* words, int n) {
    const int block = get_block_idx(), others = get_block_num() - 1;
    if (block != 0) {
        copy_rows(out, block, in, block);
        if (n != 3) pipe_barrier(PIPE_ALL);
        TNOTIFY(Signal(words + (n == 2 ? 16 * block : 0)), 1, n == 2 ? NotifyOp::Set : NotifyOp::AtomicAdd);
        return;
    }
    if (n == 1) {
        while (!TTEST(Signal(words), others, WaitCmp::EQ)) {
        }
    } else if (n == 2) {
        TWAIT(Signal2D<2, 1>(words + 16, 16), 0, WaitCmp::NE);
    } else {
        TWAIT(Signal(words), others + (n == 4), WaitCmp::GE);
    }
    for (int row = 1; row <= others; ++row) copy_rows(out, others + row, out, row);
}

static void relay(float* out, float* in, int n) {
    if (n == 0) TPUT(rows(out, 0, 10), rows(in, 0, 10), staging(0));
    if (n == 1) TGET(rows(out, 0, 10), rows(in, 0, 10), staging(0), staging(1));
    if (n == 2) TPUT<AtomicType::AtomicAdd>(rows(out, 0, 10), rows(in, 0, 10), staging(0), staging(1));
}

// Three ranks of five rows, which lie eight rows apart.
static void collective(float* out, float* in, int n) {
    float* const spread = n == 1 || n == 2 ? out : in;
    Matrix ranks[] = {rows(spread, 0, 5), rows(spread, 8, 5), rows(spread, 16, 5)};
    const auto group = ParallelGroup<Matrix>::Create(ranks, 3, n == 5 ? 3 : 1);
    Staging a = staging(0), b = staging(1), c = staging(2);
    if (n == 0 || n == 5) comm::TGATHER(group, rows(out, 0, 15), a, b);
    if (n == 1) comm::TSCATTER(group, rows(in, 0, 15), a);
    if (n == 2) TBROADCAST(group, rows(in, 0, 5), a, b);
    if (n == 3) TREDUCE(group, rows(out, 0, 5), a, b, ReduceOp::Sum);
    if (n == 4) TREDUCE(group, rows(out, 0, 5), a, b, c, ReduceOp::Max);
}

// Two transfers, and then a use of what the second one brought.
static void asynchronous(float* out, float* in, uint8_t* workspace, int n) {
    Tile<TileType::Vec, uint8_t, 1, sdma::UB_ALIGN_SIZE> scratch;
    TASSIGN(scratch, 0);
    AsyncSession session;
    BuildAsyncSession(scratch, n == 5 ? nullptr : workspace, session);
    const AsyncEvent first = TPUT_ASYNC(Line(out + 1024), Line(in + 1024), session);
    const AsyncEvent second = TGET_ASYNC(Line(out), Line(in), session);
    if (n == 0) second.Wait(session);
    while (n == 1 && !second.Test(session)) {
    }
    if (n == 2) first.Wait(session);
    if (n == 3) pipe_barrier(PIPE_ALL);
    if (n == 4) second.Test(session);
    copy_rows(out, 32, out, 0);
    second.Wait(session);
}

// The prefetch takes the first bytes of UB for itself.
static void prefetch(float* out, float* in, uint8_t* workspace, int n) {
    Tile<TileType::Vec, float, 1, 64> row;
    TASSIGN(row, n);
    TLOAD(row, rows(in, 0, 1));
    pipe_barrier(PIPE_ALL);
    PrefetchAsyncContext context(workspace);
    const AsyncEvent event = TPREFETCH_ASYNC(Line(in), context);
    TPREFETCH_ASYNC(Line(in + 1000), context);
    if (event.valid() && event.Wait(context.GetSession())) TSTORE(rows(out, 0, 1), row);
}

extern "C" __global__ void sharing(float* out, float* in, int32_t* words, uint8_t* workspace, int way,
                                   int n) {
    if (way == 0) meet(out, in, words, n);
    if (way == 1) signal(out, in, words, n);
    if (way == 2) relay(out, in, n);
    if (way == 3) collective(out, in, n);
    if (way == 4) asynchronous(out, in, workspace, n);
    if (way == 5) prefetch(out, in, workspace, n);
}
