// TPipe with TPUSH, TPOP, TALLOC and TFREE.
#include <fmt/format.h>

#include "isa/registry.hpp"
#include "isa/sharing/fifo_data.hpp"

namespace aicsim::isa {
namespace {

using namespace fifo_operand;
using Role = FifoEnd::Role;
using Step = FifoNotice::Step;

void check_shape(const Call& call, const abi::FifoShape& shape) {
    if (shape.direction == pto::UNDEFINED || shape.direction == pto::DIR_V2C_CTRL ||
        shape.direction > (call.target().cluster_shares_memories ? pto::DIR_BOTH_GM : pto::DIR_BOTH)) {
        call.unsupported("with this direction");
    }
    const int last_flag = shape.flag + (shape.runs_both_ways() ? 3 : 1);
    if (last_flag >= kCrossCoreIds) {
        call.object_to(
            rule::kEventPoolOverflow,
            fmt::format("this `TPipe` needs cross-core flags {} to {}, but the last is {}", shape.flag,
                        last_flag, kCrossCoreIds - 1),
            fmt::format("use a FlagID of at most {}", kCrossCoreIds - 1 - (last_flag - shape.flag)));
    }
    // A ring of one slot may leave LocalSlotNum at its default of two.
    const bool by_default = shape.slots == 1 && shape.local_slots == 2;
    if (shape.slots == 0) {
        call.object_to(rule::kFifoProtocol, "this `TPipe` has no slots", "use a SlotNum of at least 1");
    } else if (shape.local_slots == 0 || (shape.local_slots > shape.slots && !by_default)) {
        call.object_to(rule::kFifoProtocol,
                       fmt::format("this `TPipe` has a LocalSlotNum of {} for its {} slots",
                                   shape.local_slots, shape.slots),
                       fmt::format("use a LocalSlotNum from 1 to {}", shape.slots));
    }
}

void lower_open(Call& call) {
    const FifoEnd producer(call, 0, Role::Producer);
    const FifoEnd consumer(call, 1, Role::Consumer);
    const abi::FifoShape& shape = producer.shape();
    check_shape(call, shape);
    for (const FifoEnd& end : {producer, consumer}) {
        end.state().opened_at = call.site();
        if (end.is_here()) end.tell(Step::Open);
    }
    if (producer.ring_is_in_gm() && call.is(2, abi::Operand::Kind::Object)) {
        FifoRingNotice ring;
        ring.runs_both_ways = shape.direction == pto::DIR_BOTH;
        ring.bytes = {Space::Gm, reinterpret_cast<uint64_t>(call.object<abi::FifoRing>(2).GM_SLOT_BUFFER),
                      uint64_t{shape.slots} * shape.slot_bytes * (ring.runs_both_ways ? 2 : 1)};
        call.notify(ring);
    }
    if (call.target().pipes_open_with_credits) {
        producer.state().has_opening_credits = true;
        if (consumer.is_here()) consumer.send_opening_credits();
    } else if (shape.direction == pto::DIR_BOTH) {
        // The ring towards the cube lies behind the other.
        (producer.on_cube() ? consumer : producer).state().entryOffset =
            static_cast<int>(shape.slots * shape.slot_bytes);
    }
}

// Compilers disagree on the line of a destructor's call, so findings cite the declaration.
void lower_close(Call& at_scope_end) {
    const Call call(at_scope_end.core(), at_scope_end.mnemonic(), at_scope_end.operands(),
                    at_scope_end.object<abi::FifoEnd>(0).opened_at);
    const FifoEnd producer(call, 0, Role::Producer);
    for (const FifoEnd& end : {producer, FifoEnd(call, 1, Role::Consumer)}) {
        if (end.is_here()) end.tell(Step::Close);
    }
    if (producer.is_here()) producer.take_back_credits();
}

// The device library compiles a push on the wrong kind of core to nothing, whereas a pop there hangs.
bool is_on_its_core(const FifoEnd& end, Severity otherwise) {
    if (end.is_here()) return true;
    end.call().object_to(rule::kFifoProtocol,
                         fmt::format("`{}` runs on the {} core, which is the other end of $0",
                                     end.call().mnemonic(), name(end.call().core().info().kind)),
                         "guard it with __DAV_CUBE__ or __DAV_VEC__, or turn the pipe's direction round",
                         otherwise);
    return false;
}

void lower_allocate(Call& call) {
    const FifoEnd producer(call, kEnd, Role::Producer);
    call.result = address_in_slot(producer);
    if (!is_on_its_core(producer, Severity::Warning)) return;
    producer.await_credit_if_due(split_of(call));
    ++producer.state().tileIndex;
}

void lower_push(Call& call) {
    const FifoEnd producer(call, kEnd, Role::Producer);
    if (!is_on_its_core(producer, Severity::Warning)) return;
    if (call.is_tensor(kData)) return producer.send_ready(split_of(call));
    producer.await_credit_if_due(split_of(call));
    push_tile(producer);
    ++producer.state().tileIndex;
    if (producer.state().signals) producer.send_ready(split_of(call));
}

void lower_pop(Call& call) {
    const FifoEnd consumer(call, kEnd, Role::Consumer);
    abi::FifoEnd& state = consumer.state();
    const bool of_tensor = call.is_tensor(kData);
    if (!is_on_its_core(consumer, Severity::Error)) {
        call.result = of_tensor ? call.tensor(kData).address : call.tile(kData).address;
        return;
    }
    if (!state.waits || !state.signals) state.by_hand = true;
    if (of_tensor || state.waits) consumer.await_ready(split_of(call));
    call.result = of_tensor ? address_in_slot(consumer) : pop_tile(consumer);
    if (of_tensor || !consumer.ring_is_in_gm()) {
        ++state.held;
        consumer.tell(Step::Hold);
    } else if (!state.signals) {
        state.held = 1;
    } else if (consumer.shape().free_sends_credit(state.tileIndex)) {
        consumer.send_credit_from(Pipe::Mte2, split_of(call));
    }
    ++state.tileIndex;
}

// Slots go back in the order in which they were popped.
void lower_free(Call& call) {
    const FifoEnd consumer(call, kEnd, Role::Consumer);
    abi::FifoEnd& state = consumer.state();
    if (!consumer.is_here()) return;
    const bool names_slot = call.is_tensor(kData);
    if (!names_slot && !call.target().pipes_open_with_credits) {
        if (state.held > 0) consumer.tell(Step::IdleFree);
        return;
    }
    // The pop of a tile from GM has already given its slot back.
    if (!names_slot && consumer.ring_is_in_gm() && state.held == 0) return;
    if (!state.signals) state.by_hand = true;
    const uint32_t oldest = state.tileIndex - std::max(state.held, 1U);
    consumer.tell(Step::Free);
    if (state.held > 0) --state.held;
    if (state.signals && consumer.shape().free_sends_credit(oldest)) consumer.send_credit(split_of(call));
}

template <Role kRole, void (FifoEnd::*kSignal)(pto::TileSplitAxis) const>
void lower_by_hand(Call& call) {
    const FifoEnd end(call, kEnd, kRole);
    end.state().by_hand = true;
    if (end.is_here()) (end.*kSignal)(split_of(call));
}

constexpr auto kQuery = Lowering::Kind::Query;

const Registration kRegistered{
    {"TPipe", lower_open, kQuery},
    {"~TPipe", lower_close, kQuery},
    {"TALLOC", lower_allocate},
    {"TPUSH", lower_push},
    {"TPOP", lower_pop},
    {"TFREE", lower_free},
    {"prod.allocate", lower_by_hand<Role::Producer, &FifoEnd::await_credit>, kQuery},
    {"prod.record", lower_by_hand<Role::Producer, &FifoEnd::send_ready>, kQuery},
    {"cons.wait", lower_by_hand<Role::Consumer, &FifoEnd::await_ready>, kQuery},
    {"cons.free", lower_by_hand<Role::Consumer, &FifoEnd::send_credit>, kQuery},
};

}  // namespace
}  // namespace aicsim::isa
