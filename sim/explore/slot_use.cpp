#include "sim/explore/slot_use.hpp"

#include "models/execution/call_tap.hpp"
#include "sim/explore/decisions.hpp"
#include "sim/explore/meter.hpp"
#include "sim/explore/space.hpp"
#include "sim/launch/launch.hpp"
#include "sim/launch/muted_output.hpp"

namespace aicsim::sim {
namespace {

// Kernels unpack their slots early.
constexpr uint64_t kEventsOfUnpacking = 5000;
constexpr uint64_t kEventsOfMeeting = 20'000'000;
constexpr Effort kEffortOfMeeting = 400'000'000;
constexpr uint64_t kMostFilledBytes = 16 << 20;

class DeafTap : public models::CallTap {
public:
    using CallTap::CallTap;
    void on_call(const isa::CoreInfo& /*core*/, const isa::Lowering& /*lowering*/,
                 std::span<const abi::Operand> /*operands*/) override {}
    void on_access(const isa::CoreInfo& /*core*/, uint64_t /*address*/) override {}
};

Launched unpack(const Kernel& kernel) {
    const MutedOutput muted;
    DeafTap tap(true);
    DecisionLog log;
    const DecisionRecorder recorder(log, kEventsOfUnpacking, kPastBudget);
    return launch(kernel, Space(kernel.signature, kernel.file.settings).inputs({}),
                  {.blocks = 1,
                   .timed = false,
                   .needs_values = false,
                   .filled_bytes_limit = kMostFilledBytes,
                   .tap = &tap});
}

bool may_hold_an_address(const Slot& slot) {
    return slot.kind == Slot::Kind::Scalar &&
           isa::size_of(slot.type.value_or(isa::Type::U64)) == sizeof(uint64_t);
}

// An invented signal would let a wait pass early, so what the ranks share must start as zeros.
void find_window_slots(Kernel& kernel) {
    const MutedOutput muted;
    for (bool has_learned = true; std::exchange(has_learned, false);) {
        DeafTap tap(false);
        Meter meter(kEffortOfMeeting, true);
        DecisionLog log;
        const DecisionRecorder recorder(log, kEventsOfMeeting, kPastBudget);
        const Launched launched = launch(
            kernel, Space(kernel.signature, kernel.file.settings).inputs({}),
            {.timed = false, .observers = {&meter}, .filled_bytes_limit = kEffortOfMeeting, .tap = &tap});
        for (const size_t slot : launched.shared_slots)
            has_learned |= !std::exchange(kernel.signature.slots[slot].is_in_window, true);
    }
}

void find_tensor_slots(Kernel& kernel) {
    std::vector<Slot>& slots = kernel.signature.slots;
    if (!kernel.signature.convention->has_untyped_slots || std::ranges::none_of(slots, may_hold_an_address))
        return;
    for (bool has_learned = true; std::exchange(has_learned, false);) {
        const Launched first = unpack(kernel);
        if (!first.result.stopped_for(StopCause::Crash)) break;
        for (const InputKey& key : first.consulted) {
            Slot& slot = slots[key.slot];
            if (!may_hold_an_address(slot)) continue;
            const Slot guessed = std::exchange(slot, {Slot::Kind::Tensor, slot.name, slot.aliases});
            if (unpack(kernel).descriptors_read.contains(key.slot)) {
                has_learned = true;
            } else {
                slot = guessed;
            }
        }
    }
}

}  // namespace

Kernel with_slots_as_used(Kernel kernel) {
    find_tensor_slots(kernel);
    if (kernel.file.settings.ranks > 1) find_window_slots(kernel);
    return kernel;
}

}  // namespace aicsim::sim
