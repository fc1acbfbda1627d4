// One end of a TPipe on the running core: its signals, and where its slots lie.
#pragma once

#include "isa/sharing/fifo_notice.hpp"
#include "isa/sharing/parts.hpp"

namespace aicsim::isa {

class FifoEnd {
public:
    enum class Role { Producer, Consumer };

    FifoEnd(const Call& call, size_t operand, Role role);

    [[nodiscard]] const Call& call() const { return call_; }
    [[nodiscard]] abi::FifoEnd& state() const { return state_; }
    [[nodiscard]] const abi::FifoShape& shape() const { return *state_.shape; }
    [[nodiscard]] bool on_cube() const { return call_.core().info().kind == CoreKind::Cube; }
    // Whether the pipe's direction gives this kind of core this role.
    [[nodiscard]] bool is_here() const;
    // Otherwise it lies in the consumer's UB or L1, which only a5 can do.
    [[nodiscard]] bool ring_is_in_gm() const;
    [[nodiscard]] uint64_t slot_offset() const;

    // The producer's signals.
    void await_credit_if_due(pto::TileSplitAxis split) const;
    void await_credit(pto::TileSplitAxis split) const;
    void send_ready(pto::TileSplitAxis split) const;
    void take_back_credits() const;

    // The consumer's.
    void send_opening_credits() const;
    void await_ready(pto::TileSplitAxis split) const;
    void send_credit(pto::TileSplitAxis split) const { send_credit_from(reading_pipe(), split); }
    void send_credit_from(Pipe pipe, pto::TileSplitAxis split) const;

    void tell(FifoNotice::Step step, uint64_t bytes = 0) const;

    [[nodiscard]] FifoTileNotice tile_notice() const;

private:
    [[nodiscard]] int ready_flag() const;
    [[nodiscard]] Pipe writing_pipe() const { return on_cube() ? Pipe::Fix : Pipe::Mte3; }
    [[nodiscard]] Pipe reading_pipe() const;
    [[nodiscard]] pto::TileSplitAxis opening_split() const;
    void await_opening_credits() const;
    void signal(Opcode within_block, Pipe pipe, int flag, pto::TileSplitAxis split) const;

    const Call& call_;
    abi::FifoEnd& state_;
    Role role_;
};

}  // namespace aicsim::isa
