// The signals, other than flags, that an actor's instructions wait for and raise: cross-core counts, buffer
// locks, unit flags, and the writes that polls see.
#pragma once

#include "models/execution/load_polls.hpp"
#include "models/execution/surroundings.hpp"

namespace aicsim::models {

class PipeSignals {
public:
    explicit PipeSignals(const Surroundings& surroundings) : at_(surroundings) {}

    // Whether any of the calls below could matter for the instruction.
    [[nodiscard]] bool concern(const isa::Instruction& instruction) const;

    // As the instruction is issued. `are_ready` needs the answer.
    uint64_t releases_before(const isa::Instruction& instruction);
    [[nodiscard]] bool are_ready(const isa::Instruction& instruction, uint64_t releases_before) const;
    // Takes what the instruction waits for, and adds what that tells to `known`.
    Signals acquire(const isa::Instruction& instruction, Clock& known);

    enum class Need : uint8_t {
        None,
        OfOwnWrite,  // seeing a store says nothing of earlier ones on its pipe that it may have overtaken
        OfWholePipe,
    };
    [[nodiscard]] Need need_for_signal(const isa::Instruction& instruction) const;
    // Before the instruction's bytes change. `signal` is null if there was no need.
    void release(const isa::Instruction& instruction, const SignalPtr& signal, bool has_values);

    [[nodiscard]] bool may_be_polled() const { return at_.run.may_poll && !at_.view.is_alone; }

private:
    [[nodiscard]] bool publishes(const isa::Access& access) const;
    [[nodiscard]] auto& counter_for(const isa::Instruction& wait) const {
        return at_.core.counters[static_cast<size_t>(counter_of(at_.view, wait))];
    }

    const Surroundings& at_;
    std::array<BufferLock, BufferLock::kIds> locks_;
    UnitFlags unit_flags_;
};

}  // namespace aicsim::models
