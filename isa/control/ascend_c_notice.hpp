// What the hooks in Ascend C's headers report. Queues and buffers are known by their addresses in the kernel.
#pragma once

#include "isa/notice.hpp"

namespace aicsim::isa {

// An argument of the call that is beginning.
struct TensorArgument {
    int place = 0;
    uint32_t address = 0, bytes = 0;  // past the end of its parent, `bytes` has wrapped round
    uint64_t buffer = 0;
    Space space = Space::Ub;
};

struct AscendCNotice : Notice {
    enum class Step : uint8_t {
        Tensor,
        Element,
        PlainBuffer,
        NoBuffer,
        Allocate,
        Enqueue,
        Dequeue,
        HandOut,
        Free,
        Reset
    };

    Step step = Step::Tensor;
    TensorArgument tensor;  // also the buffer of the other steps
    uint64_t owner = 0;     // the queue, pipe or pool
    // The buffers that are free, the tensors that wait in the queue, or the size of the pipe or pool.
    int64_t count = 0;
    int64_t depth = 0;
};

}  // namespace aicsim::isa
