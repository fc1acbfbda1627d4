// The kernels of the program tests work on tensors whose rows hold 64 floats.
#pragma once

#include <pto/pto-inst.hpp>

#include "intrinsic.h"
#include "tensor.h"

using namespace pto;

using Row = GlobalTensor<float, Shape<1, 1, 1, 1, 64>, pto::Stride<64, 64, 64, 64, 1>>;
using RowTile = Tile<TileType::Vec, float, 1, 64>;

AICORE inline Row row_of(__gm__ int64_t* args, int slot, int64_t row) {
    const auto* tensor = reinterpret_cast<__gm__ ChipTensor*>(args[slot]);
    return Row(reinterpret_cast<__gm__ float*>(tensor->buffer.addr) + tensor->start_offset + 64 * row);
}
