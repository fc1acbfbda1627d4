// C = A * B for row-major matrices of any size: half in, float out. Runs on both targets.
//
//     aicsim run examples/gemm/gemm.cpp --blocks 24 --arg m=1536 --arg n=1024 --arg k=1024
//
// The blocks share out the 128 x 256 tiles of C. Each tile is a pipeline of four stages:
//
//     GM --MTE2--> L1 --MTE1--> L0A, L0B --M--> L0C --FIX--> GM
//
// L1 and L0 are double-buffered, so that the next panel loads while this one is multiplied. The tiles in L0
// are compact: the cube expects a ragged tile to be packed for its valid shape.
#include <cstdint>
#include <initializer_list>
#include <pto/pto-inst.hpp>

using namespace pto;

constexpr int kTileM = 128;
constexpr int kTileN = 256;
constexpr int kPanelK = 256;  // what one load brings into L1
constexpr int kStepK = 64;    // what one matmul takes

template <class T>
using Matrix = GlobalTensor<T, Shape<1, 1, 1, DYNAMIC, DYNAMIC>, Stride<1, 1, 1, DYNAMIC, 1>>;
template <int kRows, int kCols>
using Panel = Tile<TileType::Mat, half, kRows, kCols, BLayout::ColMajor, DYNAMIC, DYNAMIC, SLayout::RowMajor>;
using PanelA = Panel<kTileM, kPanelK>;
using PanelB = Panel<kPanelK, kTileN>;
using Left = TileLeftCompact<half, kTileM, kStepK, DYNAMIC, DYNAMIC>;
using Right = TileRightCompact<half, kStepK, kTileN, DYNAMIC, DYNAMIC>;
using Sums = TileAccCompact<float, kTileM, kTileN, DYNAMIC, DYNAMIC>;

constexpr int kPanelABytes = kTileM * kPanelK * sizeof(half);
constexpr int kPanelBBytes = kPanelK * kTileN * sizeof(half);
constexpr int kLeftBytes = kTileM * kStepK * sizeof(half);
constexpr int kRightBytes = kStepK * kTileN * sizeof(half);

template <class T>
AICORE Matrix<T> window(__gm__ T* matrix, int64_t pitch, int row, int col, int rows, int cols) {
    return Matrix<T>(matrix + row * pitch + col, {rows, cols}, {pitch});
}

// Which half of each double buffer comes next. Its number is also the id of its flags.
struct Turns {
    int panel = 0;
    int step = 0;
};

AICORE inline event_t take_turn(int& turn) {
    turn ^= 1;
    return static_cast<event_t>(turn);
}

AICORE inline void multiply_panels(Sums& sums, PanelA& a, PanelB& b, bool first_panel, Turns& turns) {
    const int rows = a.GetValidRow();
    const int depth = a.GetValidCol();
    const int cols = b.GetValidCol();
    for (int k = 0; k < depth; k += kStepK) {
        const event_t slot = take_turn(turns.step);
        const int step = min(kStepK, depth - k);
        Left left(rows, step);
        Right right(step, cols);
        TASSIGN(left, slot * kLeftBytes);
        TASSIGN(right, slot * kRightBytes);

        wait_flag(PIPE_M, PIPE_MTE1, slot);
        TEXTRACT(left, a, 0, k);
        TEXTRACT(right, b, k, 0);
        set_flag(PIPE_MTE1, PIPE_M, slot);

        wait_flag(PIPE_MTE1, PIPE_M, slot);
        if (first_panel && k == 0) {
            TMATMUL(sums, left, right);
        } else {
            // The cube keeps two accumulations in order only when they cover at least ten fractals.
            if ((rows / 16) * (cols / 16) < 10) pipe_barrier(PIPE_M);
            TMATMUL_ACC(sums, sums, left, right);
        }
        set_flag(PIPE_M, PIPE_MTE1, slot);
    }
}

extern "C" __global__ AICORE void gemm(__gm__ float* c, __gm__ half* a, __gm__ half* b, int32_t m, int32_t n,
                                       int32_t k) {
    if (m <= 0 || n <= 0 || k <= 0) return;

    // Every buffer starts out free.
    for (const event_t slot : {EVENT_ID0, EVENT_ID1}) {
        set_flag(PIPE_MTE1, PIPE_MTE2, slot);
        set_flag(PIPE_M, PIPE_MTE1, slot);
    }
    set_flag(PIPE_FIX, PIPE_M, EVENT_ID0);

    Turns turns;
    const int tiles_across = (n + kTileN - 1) / kTileN;
    const int tiles = (m + kTileM - 1) / kTileM * tiles_across;
    for (int tile = get_block_idx(); tile < tiles; tile += get_block_num()) {
        const int row = tile / tiles_across * kTileM;
        const int col = tile % tiles_across * kTileN;
        const int rows = min(kTileM, m - row);
        const int cols = min(kTileN, n - col);
        Sums sums(rows, cols);
        TASSIGN(sums, 0);

        wait_flag(PIPE_FIX, PIPE_M, EVENT_ID0);
        for (int first = 0; first < k; first += kPanelK) {
            const event_t slot = take_turn(turns.panel);
            const int depth = min(kPanelK, k - first);
            PanelA panel_a(rows, depth);
            PanelB panel_b(depth, cols);
            TASSIGN(panel_a, slot * kPanelABytes);
            TASSIGN(panel_b, 2 * kPanelABytes + slot * kPanelBBytes);
            Matrix<half> from_a = window(a, k, row, first, rows, depth);
            Matrix<half> from_b = window(b, n, first, col, depth, cols);

            wait_flag(PIPE_MTE1, PIPE_MTE2, slot);
            TLOAD(panel_a, from_a);
            TLOAD(panel_b, from_b);
            set_flag(PIPE_MTE2, PIPE_MTE1, slot);

            wait_flag(PIPE_MTE2, PIPE_MTE1, slot);
            multiply_panels(sums, panel_a, panel_b, first == 0, turns);
            set_flag(PIPE_MTE1, PIPE_MTE2, slot);
        }
        set_flag(PIPE_M, PIPE_FIX, EVENT_ID0);

        Matrix<float> to = window(c, n, row, col, rows, cols);
        wait_flag(PIPE_M, PIPE_FIX, EVENT_ID0);
        TSTORE(to, sums);
        set_flag(PIPE_FIX, PIPE_M, EVENT_ID0);
    }

    // A flag that stays set would reach the next kernel on this core.
    for (const event_t slot : {EVENT_ID0, EVENT_ID1}) {
        wait_flag(PIPE_MTE1, PIPE_MTE2, slot);
        wait_flag(PIPE_M, PIPE_MTE1, slot);
    }
    wait_flag(PIPE_FIX, PIPE_M, EVENT_ID0);
}
