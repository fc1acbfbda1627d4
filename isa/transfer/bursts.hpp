// The bursts in which a tile and a GlobalTensor of the same layout exchange their data.
#pragma once

#include "isa/call.hpp"
#include "isa/transfer/runs.hpp"

namespace aicsim::isa {

struct Bursts {
    // Towards the tile. The first loop is that of one machine instruction.
    Runs runs;
    int64_t issues = 1;
};

// As in the library, the tile gives the length of a burst and the tensor gives their number.
Bursts bursts_between(const Call& call, const Tile& tile, const Tensor& tensor);

// a2a3 counts the bursts between L1 and GM, and the gaps between them, in blocks of 32 bytes.
void require_whole_blocks(const Bursts& bursts, const Tensor& tensor);

// Whether both are ND, DN or NZ.
bool have_same_layout(const Tile& tile, const Tensor& tensor);

// The types and sizes that every TLOAD and TSTORE without conversion needs.
void require_movable(const Call& call, const Tile& tile, const Tensor& tensor);

// A burst is contiguous in GM, whatever the tensor's strides say. Objects where they say otherwise.
void check_inner_strides(const Call& call, const Tile& tile, const Tensor& tensor);

}  // namespace aicsim::isa
