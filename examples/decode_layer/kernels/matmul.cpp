// A band of a product: 16 x K by K x 32, where K is a multiple of 32.
#include "matrices.hpp"

constexpr int kStep = 32;

template <int kRows>
using Panel = Tile<TileType::Mat, float, kRows, kStep, BLayout::ColMajor, kRows, kStep, SLayout::RowMajor>;

extern "C" AICORE void kernel_entry(__gm__ int64_t* args) {
    Panel<kBatch> a;
    Panel<kStep> b;
    TileLeft<float, kBatch, kStep> left;
    TileRight<float, kStep, kStep> right;
    TileAcc<float, kBatch, kStep> sums;
    TASSIGN(a, 0x0);
    TASSIGN(b, 0x1000);
    TASSIGN(left, 0x0);
    TASSIGN(right, 0x0);
    TASSIGN(sums, 0x0);

    const int depth = reinterpret_cast<__gm__ ChipTensor*>(args[0])->shapes[1];
    if (depth < kStep) return;
    for (int k = 0; k + kStep <= depth; k += kStep) {
        auto from_a = matrix_at<kBatch, kStep>(args, 0, 0, k);
        auto from_b = matrix_at<kStep, kStep>(args, 1, k, 0);
        TLOAD(a, from_a);
        TLOAD(b, from_b);
        hand_over(PIPE_MTE2, PIPE_MTE1);
        TMOV(left, a);
        TMOV(right, b);
        hand_over(PIPE_MTE1, PIPE_MTE2);
        hand_over(PIPE_MTE1, PIPE_M);
        if (k == 0) {
            TMATMUL(sums, left, right);
        } else {
            TMATMUL_ACC(sums, sums, left, right);
        }
        hand_over(PIPE_M, PIPE_MTE1);
    }
    auto to = matrix_at<kBatch, kStep>(args, 2);
    hand_over(PIPE_M, PIPE_FIX);
    TSTORE(to, sums);
    pipe_sync();
}
