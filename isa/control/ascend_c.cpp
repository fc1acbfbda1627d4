// The lowerings of aicsim/ascend_c/hooks.hpp.
#include "isa/call.hpp"
#include "isa/control/ascend_c_notice.hpp"
#include "isa/registry.hpp"

namespace aicsim::isa {
namespace {

using Step = AscendCNotice::Step;

AscendCNotice notice_of(Step step) {
    AscendCNotice notice;
    notice.step = step;
    return notice;
}

// From the buffer's handle, its address and its size, which begin at this operand.
TensorArgument buffer_at(const Call& call, size_t first) {
    return {0, static_cast<uint32_t>(call.integer(first + 1)), static_cast<uint32_t>(call.integer(first + 2)),
            static_cast<uint64_t>(call.integer(first))};
}

void take_tensor(Call& call) {
    AscendCNotice notice = notice_of(Step::Tensor);
    notice.tensor = buffer_at(call, 1);
    notice.tensor.place = static_cast<int>(call.integer(0));
    notice.tensor.space = static_cast<Space>(call.integer(4));
    call.notify(notice);
}

template <Step kStep>
void lend_buffer(Call& call) {
    AscendCNotice notice = notice_of(kStep);
    notice.owner = call.integer(0);
    notice.tensor = buffer_at(call, 1);
    call.notify(notice);
}

// (owner, buffer, count, depth)
template <Step kStep>
void use_queue(Call& call) {
    AscendCNotice notice = notice_of(kStep);
    notice.owner = call.integer(0);
    notice.tensor.buffer = call.integer(1);
    notice.count = call.integer(2);
    notice.depth = call.integer(3);
    call.notify(notice);
    // The library would look for a free buffer for ever, or follow a pointer that nothing has set.
    const bool is_stuck = kStep == Step::Allocate || kStep == Step::Dequeue
                              ? notice.count == 0
                              : kStep != Step::Reset && notice.tensor.buffer == 0;
    if (is_stuck) throw Hang("the kernel cannot go on with this queue");
}

void lack_buffer(Call& call) {
    call.notify(notice_of(Step::NoBuffer));
    throw Hang("the queue has no buffer");
}

void refuse_call(Call& call) {
    call.object_to(rule::kInvalidInstruction,
                   "Ascend C has no such form of this call on a2a3, where it does nothing",
                   "use a form and types that the manual lists for this chip");
}

void doubt_call(Call& call) {
    call.object_to(
        rule::kInvalidInstruction,
        "a debug build of Ascend C stops at this form of the call, and a release build skips that step",
        "see the assertion at the library's line for the types and options that it takes", Severity::Warning);
}

void fail_assertion(Call& /*call*/) {
    throw Unsupported(
        "an assertion of the kernel fails, which ends the launch with an exception on a device");
}

void lack_communicator(Call& /*call*/) {
    throw Unsupported("unsupported: the kernel talks to other chips through HCCL, which is not modelled");
}

const Registration kRegistered{
    {"ascend_c.tensor", take_tensor, Lowering::Kind::Query},
    {"ascend_c.element", [](Call& call) { call.notify(notice_of(Step::Element)); }, Lowering::Kind::Query},
    {"ascend_c.plain_buffer", lend_buffer<Step::PlainBuffer>, Lowering::Kind::Query},
    {"ascend_c.hand_out", lend_buffer<Step::HandOut>, Lowering::Kind::Query},
    {"ascend_c.no_buffer", lack_buffer, Lowering::Kind::Query},
    {"ascend_c.allocate", use_queue<Step::Allocate>, Lowering::Kind::Query},
    {"ascend_c.enqueue", use_queue<Step::Enqueue>, Lowering::Kind::Query},
    {"ascend_c.dequeue", use_queue<Step::Dequeue>, Lowering::Kind::Query},
    {"ascend_c.free", use_queue<Step::Free>, Lowering::Kind::Query},
    {"ascend_c.reset", use_queue<Step::Reset>, Lowering::Kind::Query},
    {"ascend_c.not_supported", refuse_call, Lowering::Kind::Query},
    {"ascend_c.not_meant", doubt_call, Lowering::Kind::Query},
    {"ascend_c.no_communicator", lack_communicator, Lowering::Kind::Query},
    {"ascend_c.assert", fail_assertion, Lowering::Kind::Query},
};

}  // namespace
}  // namespace aicsim::isa
