// queue-protocol: where each buffer of an actor's queues stands, from AllocTensor to FreeTensor.
#pragma once

#include <map>

#include "isa/control/ascend_c_notice.hpp"
#include "sim/checkers/checker.hpp"

namespace aicsim::sim {

class QueueLedger {
public:
    struct Buffer {
        enum class State : uint8_t { Plain, Held, Queued, Free };

        State state = State::Plain;  // of a TBuf
        uint64_t queue = 0;
        uint32_t address = 0, bytes = 0;
        Mention taken;       // by AllocTensor, or by the TBuf's Get
        Mention changed;     // into its state
        uint64_t order = 0;  // in which it was first seen
    };

    QueueLedger(CheckContext& context, const models::CoreView& core) : context_(context), core_(core) {}

    void note(const Mention& call, const isa::AscendCNotice& notice);
    // An instruction of the call touches the tensor.
    void note_use(const Mention& call, const isa::TensorArgument& tensor);
    // The kernel has returned.
    void finish();

    // Null for a tensor that was placed by hand.
    [[nodiscard]] const Buffer* buffer_of(const isa::TensorArgument& tensor) const;
    // "queue `in`", or "the queue".
    [[nodiscard]] std::string queue_named_at(const Mention& call) const;

private:
    enum class Fault : uint8_t {
        NoBuffer,
        NoneFree,
        Empty,
        Full,
        NoTensor,
        NotHeld,
        UsedWhenFree,
        NeverFreed
    };

    void hand_out(const Mention& call, const isa::AscendCNotice& notice);
    void give_back(const Mention& call, const isa::AscendCNotice& notice, Buffer::State state);
    void report_none_free(const Mention& call, uint64_t queue, int64_t buffers);
    // Null if it has been reported before. It cites the call.
    Finding* report(Fault fault, const Mention& call, std::string label, isa::SiteId other = 0);
    [[nodiscard]] std::string tensor_named_at(const Mention& call, int place) const;
    [[nodiscard]] std::vector<const Buffer*> buffers_in_use(std::optional<uint64_t> queue) const;

    CheckContext& context_;
    const models::CoreView& core_;
    std::map<uint64_t, Buffer> buffers_;              // by their handles
    std::optional<isa::AscendCNotice::Step> taking_;  // until the buffer is handed out
    uint64_t seen_ = 0;
};

}  // namespace aicsim::sim
