// What the fifo-protocol checker learns of a TPipe, in program order.
#pragma once

#include "aicsim/sharing_records.hpp"
#include "isa/notice.hpp"

namespace aicsim::isa {

struct FifoNotice : Notice {
    // Each comes before the signal that it names is sent or awaited.
    enum class Step : uint8_t {
        Open,
        Close,
        SendReady,
        AwaitReady,
        SendCredit,
        AwaitCredit,
        Hold,      // a popped slot that only TFREE gives back
        Free,      // of a held slot
        IdleFree,  // a TFREE that gives nothing back, although a slot is held
        StagePastMemory,
    };

    Step step = Step::Open;
    const abi::FifoEnd* end = nullptr;
    bool produces = false;
    int ready_flag = 0;  // credits use the next one; together they name one direction of one pipe
    uint64_t bytes = 0;  // for StagePastMemory: where the local ring ends
};

// Where a TPipe's ring lies in GM. It follows the notices of the pipe's opening.
struct FifoRingNotice : Notice {
    Region bytes;
    bool runs_both_ways = false;
};

// The bytes that a push or pop of a tile moves, before its instructions are issued.
struct FifoTileNotice : Notice {
    const abi::FifoEnd* end = nullptr;
    bool produces = false;
    bool is_split = false;
    int ready_flag = 0;
    Region in_slot;  // empty where the ring is not in GM
    // Of a pop: where the tile lay before, if anywhere, and where it lies now.
    Region tile_before, tile_now;
};

}  // namespace aicsim::isa
