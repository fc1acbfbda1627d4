// On a5 the constructor sends one period's worth of credits, and the destructor takes as many back. pto-isa
// 3186c381 lets pushes spend those on top of the free first lap, and so overrun the ring. Here they are set
// aside unspent, and the ring then keeps the same count as on a2a3; the checker notes where that matters.
#include "isa/sharing/fifo_end.hpp"

#include <utility>

namespace aicsim::isa {
namespace {

using pto::TileSplitAxis;
using Step = FifoNotice::Step;

}  // namespace

FifoEnd::FifoEnd(const Call& call, size_t operand, Role role)
    : call_(call), state_(call.object<abi::FifoEnd>(operand)), role_(role) {}

bool FifoEnd::is_here() const {
    const bool from_cube = shape().direction == pto::DIR_C2V || shape().direction == pto::DIR_C2V_GM;
    return shape().runs_both_ways() || (from_cube == on_cube()) == (role_ == Role::Producer);
}

bool FifoEnd::ring_is_in_gm() const {
    return !call_.target().cluster_shares_memories || shape().direction >= pto::DIR_C2V_GM;
}

uint64_t FifoEnd::slot_offset() const {
    return uint64_t{state_.tileIndex % std::max(shape().slots, 1U)} * shape().slot_bytes;
}

int FifoEnd::ready_flag() const {
    const bool towards_cube = on_cube() == (role_ == Role::Consumer);
    return shape().flag + (shape().runs_both_ways() && towards_cube ? 2 : 0);
}

Pipe FifoEnd::reading_pipe() const {
    if (call_.target().cluster_shares_memories && on_cube()) return Pipe::Mte1;
    return ring_is_in_gm() ? Pipe::Mte2 : Pipe::V;
}

TileSplitAxis FifoEnd::opening_split() const {
    return shape().never_split ? pto::TILE_NO_SPLIT : pto::TILE_UP_DOWN;
}

void FifoEnd::tell(Step step, uint64_t bytes) const {
    FifoNotice notice;
    notice.step = step;
    notice.end = &state_;
    notice.produces = role_ == Role::Producer;
    notice.ready_flag = ready_flag() % kCrossCoreIds;
    notice.bytes = bytes;
    call_.notify(notice);
}

FifoTileNotice FifoEnd::tile_notice() const {
    FifoTileNotice notice;
    notice.end = &state_;
    notice.produces = role_ == Role::Producer;
    notice.is_split = call_.option("TileSplitAxis", pto::TILE_NO_SPLIT) != pto::TILE_NO_SPLIT;
    notice.ready_flag = ready_flag() % kCrossCoreIds;
    return notice;
}

// A flag past the last was reported when the pipe was made.
void FifoEnd::signal(Opcode within_block, Pipe pipe, int flag, TileSplitAxis split) const {
    emit_cube_vector_signal(call_, within_block, pipe, flag % kCrossCoreIds, split != pto::TILE_NO_SPLIT);
}

void FifoEnd::await_credit_if_due(TileSplitAxis split) const {
    if (!state_.waits) state_.by_hand = true;
    if (!state_.waits || !shape().push_needs_credit(state_.tileIndex)) return;
    await_opening_credits();
    await_credit(split);
}

void FifoEnd::await_credit(TileSplitAxis split) const {
    state_.last_split = split;
    tell(Step::AwaitCredit);
    signal(Opcode::IntraBlockWait, writing_pipe(), ready_flag() + 1, split);
}

void FifoEnd::send_ready(TileSplitAxis split) const {
    state_.last_split = split;
    tell(Step::SendReady);
    signal(Opcode::IntraBlockSet, writing_pipe(), ready_flag(), split);
}

void FifoEnd::await_opening_credits() const {
    if (!std::exchange(state_.has_opening_credits, false)) return;
    for (uint32_t i = 0; i < shape().period(); ++i) {
        signal(Opcode::IntraBlockWait, writing_pipe(), ready_flag() + 1, opening_split());
    }
}

void FifoEnd::take_back_credits() const {
    await_opening_credits();
    // A kernel that counts its own credits on a5 has counted on the library taking no more.
    if (call_.target().pipes_open_with_credits && state_.by_hand) return;
    for (uint32_t i = 0; i < shape().unused_credits(state_.tileIndex); ++i) await_credit(state_.last_split);
}

void FifoEnd::send_opening_credits() const {
    // Nobody would take those of the second vector core.
    if (shape().never_split && call_.core().info().subblock != 0) return;
    for (uint32_t i = 0; i < shape().period(); ++i) {
        signal(Opcode::IntraBlockSet, reading_pipe(), ready_flag() + 1, opening_split());
    }
}

void FifoEnd::await_ready(TileSplitAxis split) const {
    state_.last_split = split;
    tell(Step::AwaitReady);
    signal(Opcode::IntraBlockWait, ring_is_in_gm() ? Pipe::Mte2 : reading_pipe(), ready_flag(), split);
}

void FifoEnd::send_credit_from(Pipe pipe, TileSplitAxis split) const {
    tell(Step::SendCredit);
    signal(Opcode::IntraBlockSet, pipe, ready_flag() + 1, split);
}

}  // namespace aicsim::isa
