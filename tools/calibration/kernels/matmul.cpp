// C = A * B^T in fp16 with the tiling of the Ascend C matmul example, in PTO.
//   The matrices are SIZE x SIZE. A core takes CORE_M x CORE_N of C at a time, BASE_M x 256 per accumulator.
//   A goes to L1 in panels of STEP_A steps of 64 columns, and B in panels of 4.
#include <pto/pto-inst.hpp>

#ifndef SIZE
#define SIZE 1024
#define BASE_M 128
#define STEP_A 8
#define CORE_M 256
#define CORE_N 1024
#endif

using namespace pto;

namespace {

constexpr int kBaseK = 64;
constexpr int kBaseN = 256;
constexpr int kStepB = 4;
constexpr int kSteps = SIZE / kBaseK;
constexpr int kPanelA = STEP_A * kBaseK;
constexpr int kPanelB = kStepB * kBaseK;

using PanelA =
    Tile<TileType::Mat, half, BASE_M, kPanelA, BLayout::ColMajor, BASE_M, kPanelA, SLayout::RowMajor>;
using PanelB =
    Tile<TileType::Mat, half, kPanelB, kBaseN, BLayout::RowMajor, kPanelB, kBaseN, SLayout::ColMajor>;
using FromA = GlobalTensor<half, Shape<1, 1, 1, BASE_M, kPanelA>, pto::Stride<1, 1, 1, SIZE, 1>>;
using FromB = GlobalTensor<half, Shape<1, 1, 1, kPanelB, kBaseN>, pto::Stride<1, 1, 1, 1, SIZE>, Layout::DN>;
using ToC = GlobalTensor<half, Shape<1, 1, 1, BASE_M, kBaseN>, pto::Stride<1, 1, 1, SIZE, 1>>;

// Two buffers in L1 that are filled in turn, and consumed `kStep` steps of K at a time.
template <class Panel, class From, int kStep, int kFirstId>
class Panels {
public:
    AICORE explicit Panels(int address) {
        for (int slot = 0; slot < 2; ++slot) {
            TASSIGN(panels_[slot], address + slot * 128 * 1024);
            set_flag(PIPE_MTE1, PIPE_MTE2, id(slot));
        }
    }
    AICORE void drain() {
        for (int slot = 0; slot < 2; ++slot) wait_flag(PIPE_MTE1, PIPE_MTE2, id(slot));
    }
    AICORE void load(__gm__ half* rows, int panel) {
        if (panel * kStep >= kSteps) return;
        From from(rows + panel * kStep * kBaseK);
        wait_flag(PIPE_MTE1, PIPE_MTE2, id(panel));
        TLOAD(panels_[panel % 2], from);
        set_flag(PIPE_MTE2, PIPE_MTE1, id(panel));
    }
    AICORE Panel& acquire(int step) {
        if (step % kStep == 0) wait_flag(PIPE_MTE2, PIPE_MTE1, id(step / kStep));
        return panels_[step / kStep % 2];
    }
    AICORE void release(__gm__ half* rows, int step) {
        if ((step + 1) % kStep != 0) return;
        set_flag(PIPE_MTE1, PIPE_MTE2, id(step / kStep));
        load(rows, step / kStep + 2);
    }

private:
    AICORE static event_t id(int panel) { return static_cast<event_t>(kFirstId + panel % 2); }

    Panel panels_[2];
};

struct Cube {
    Panels<PanelA, FromA, STEP_A, 0> a{0};
    Panels<PanelB, FromB, kStepB, 2> b{256 * 1024};

    AICORE void multiply(__gm__ half* c, __gm__ half* rows_a, __gm__ half* rows_b) {
        TileAcc<float, BASE_M, kBaseN> sum;
        TASSIGN(sum, 0);
        a.load(rows_a, 0);
        b.load(rows_b, 0);
        b.load(rows_b, 1);
        a.load(rows_a, 1);
        for (int step = 0; step < kSteps; ++step) {
            const auto id = static_cast<event_t>(step % 2);
            TileLeft<half, BASE_M, kBaseK> left;
            TileRight<half, kBaseK, kBaseN> right;
            TASSIGN(left, step % 2 * 32 * 1024);
            TASSIGN(right, step % 2 * 32 * 1024);
            wait_flag(PIPE_M, PIPE_MTE1, id);
            TEXTRACT(left, a.acquire(step), 0, step % STEP_A * kBaseK);
            TEXTRACT(right, b.acquire(step), step % kStepB * kBaseK, 0);
            b.release(rows_b, step);
            a.release(rows_a, step);
            set_flag(PIPE_MTE1, PIPE_M, id);
            wait_flag(PIPE_MTE1, PIPE_M, id);
            if (step == 0) {
                TMATMUL<AccPhase::Partial>(sum, left, right);
            } else if (step + 1 < kSteps) {
                TMATMUL_ACC<AccPhase::Partial>(sum, sum, left, right);
            } else {
                TMATMUL_ACC<AccPhase::Final>(sum, sum, left, right);
            }
            set_flag(PIPE_M, PIPE_MTE1, id);
        }
        ToC to(c);
        TSTORE<STPhase::Final>(to, sum);
    }
};

}  // namespace

extern "C" __global__ AICORE void matmul(__gm__ half* c, __gm__ half* a, __gm__ half* b) {
    constexpr int kCoresDown = 4;
    Cube cube;
    set_flag(PIPE_M, PIPE_MTE1, EVENT_ID0);
    set_flag(PIPE_M, PIPE_MTE1, EVENT_ID1);
    const int64_t first_col = get_block_idx() / kCoresDown * CORE_N;
    for (int64_t top = get_block_idx() % kCoresDown * CORE_M; top < SIZE; top += kCoresDown * CORE_M) {
        for (int64_t col = first_col; col < first_col + CORE_N && col < SIZE; col += kBaseN) {
            for (int64_t row = top; row < top + CORE_M; row += BASE_M) {
                cube.multiply(c + row * SIZE + col, a + row * SIZE, b + col * SIZE);
            }
        }
    }
    wait_flag(PIPE_M, PIPE_MTE1, EVENT_ID0);
    wait_flag(PIPE_M, PIPE_MTE1, EVENT_ID1);
    cube.a.drain();
    cube.b.drain();
}
