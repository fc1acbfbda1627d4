// What the layer's kernels share. Each of their arguments is a view of a row-major matrix of floats.
#pragma once

#include <pto/pto-inst.hpp>

#include "pipe_sync.h"
#include "tensor.h"

using namespace pto;

constexpr int kBatch = 16, kHidden = 128;

template <int kRows, int kCols>
using Matrix = GlobalTensor<float, Shape<1, 1, 1, kRows, kCols>, pto::Stride<1, 1, 1, DYNAMIC, 1>>;
template <int kCols>
using Rows = Tile<TileType::Vec, float, kBatch, kCols>;
using Column = Tile<TileType::Vec, float, kBatch, 1, BLayout::ColMajor>;

template <int kRows, int kCols>
AICORE Matrix<kRows, kCols> matrix_at(__gm__ int64_t* args, int slot, int row = 0, int column = 0) {
    const auto* tensor = reinterpret_cast<__gm__ ChipTensor*>(args[slot]);
    const int64_t pitch = tensor->strides[0];
    auto* first = reinterpret_cast<__gm__ float*>(tensor->buffer.addr) + tensor->start_offset;
    return Matrix<kRows, kCols>(first + row * pitch + column, {}, {pitch});
}

AICORE inline void hand_over(pipe_t from, pipe_t to) {
    set_flag(from, to, EVENT_ID0);
    wait_flag(from, to, EVENT_ID0);
}

// On a5 one vector instruction follows another without it.
AICORE inline void vector_barrier() {
#ifndef PTO_NPU_ARCH_A5
    pipe_barrier(PIPE_V);
#endif
}

template <int kCols>
AICORE void load(Rows<kCols>& tile, int address, __gm__ int64_t* args, int slot) {
    auto from = matrix_at<kBatch, kCols>(args, slot);
    TASSIGN(tile, address);
    TLOAD(tile, from);
    hand_over(PIPE_MTE2, PIPE_V);
}

template <int kCols>
AICORE void store(Rows<kCols>& tile, __gm__ int64_t* args, int slot) {
    auto to = matrix_at<kBatch, kCols>(args, slot);
    hand_over(PIPE_V, PIPE_MTE3);
    TSTORE(to, tile);
    pipe_sync();
}
