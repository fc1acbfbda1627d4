// Slots 0 and 1 hold tensors, though only a helper casts them.
#include <pto/pto-inst.hpp>
#include "tensor.h"
using namespace pto;

static AICORE __gm__ half* data_of(int64_t slot) {
    const auto* described = reinterpret_cast<__gm__ ChipTensor*>(slot);
    return reinterpret_cast<__gm__ half*>(described->buffer.addr) + described->start_offset;
}

extern "C" AICORE void kernel_entry(__gm__ int64_t* args) {
    GlobalTensor<half, Shape<1, 1, 1, 1, 128>, Stride<128, 128, 128, 128, 1>> from(data_of(args[0])),
        to(data_of(args[1]));
    Tile<TileType::Vec, half, 1, 128> row;
    TASSIGN(row, 0);
    TLOAD(row, from);
    pipe_barrier(PIPE_ALL);
    TSTORE(to, row);
    pipe_barrier(PIPE_ALL);
}
