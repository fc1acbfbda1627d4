#include "models/execution/pipe_signals.hpp"

namespace aicsim::models {
namespace {

using isa::Access;
using isa::Instruction;
using isa::Opcode;

size_t lock_of(const Instruction& instruction) {
    return static_cast<size_t>(instruction.id) % BufferLock::kIds;
}

bool is_flush(const Instruction& instruction) {
    return instruction.opcode == Opcode::FlushLine || instruction.opcode == Opcode::FlushCache;
}

}  // namespace

bool PipeSignals::publishes(const Access& access) const {
    return access.writes() && !access.cached && access.region.space() == isa::Space::Gm && may_be_polled() &&
           access.region.bytes() <= SignalWrites::kLargest;
}

bool PipeSignals::concern(const Instruction& instruction) const {
    if (instruction.opcode != Opcode::Data) return instruction.opcode != Opcode::Barrier;
    return instruction.unit_flag != isa::UnitFlag::Off ||
           std::ranges::any_of(instruction.accesses, [this](const Access& access) {
               return access.kind == Access::Kind::Poll || (access.cached && may_be_polled()) ||
                      publishes(access);
           });
}

uint64_t PipeSignals::releases_before(const Instruction& instruction) {
    if (instruction.opcode == Opcode::ReleaseBuffer) ++locks_[lock_of(instruction)].releases_issued;
    return instruction.opcode == Opcode::GetBuffer ? locks_[lock_of(instruction)].releases_issued : 0;
}

bool PipeSignals::are_ready(const Instruction& instruction, uint64_t releases_before) const {
    if (instruction.waits_on_another_core()) return !counter_for(instruction).empty();
    if (instruction.opcode == Opcode::GetBuffer)
        return locks_[lock_of(instruction)].releases_done >= releases_before;
    return instruction.unit_flag == isa::UnitFlag::Off || unit_flags_.allow(instruction);
}

Signals PipeSignals::acquire(const Instruction& instruction, Clock& known) {
    if (instruction.waits_on_another_core()) {
        const auto count = counter_for(instruction).pop();
        known.join(count->clock);
        return {count->signals.begin(), count->signals.end()};
    }
    Signals awaited;
    if (instruction.opcode == Opcode::GetBuffer) {
        // Two sections on one pipe are not ordered.
        const SignalPtr& release = locks_[lock_of(instruction)].last_release;
        if (release && release->pipe != instruction.pipe) awaited.push_back(release);
    }
    if (instruction.unit_flag != isa::UnitFlag::Off) unit_flags_.collect(instruction, awaited);
    for (const Access& access : instruction.accesses) {
        if (access.kind != Access::Kind::Poll) continue;
        if (!at_.run.may_poll) throw isa::Unsupported("internal error: a poll that aicsim did not foresee");
        at_.run.signal_writes.collect(access.region, awaited);
    }
    for (const SignalPtr& signal : awaited) known.join(signal->clock);
    return awaited;
}

PipeSignals::Need PipeSignals::need_for_signal(const Instruction& instruction) const {
    if (instruction.signals_another_core() || instruction.opcode == Opcode::ReleaseBuffer ||
        instruction.unit_flag == isa::UnitFlag::Final)
        return Need::OfWholePipe;
    const bool is_seen =
        (is_flush(instruction) && at_.run.signal_writes.holds(at_.view.actor, instruction)) ||
        std::ranges::any_of(instruction.accesses, [this](const Access& a) { return publishes(a); });
    return is_seen ? Need::OfOwnWrite : Need::None;
}

void PipeSignals::release(const Instruction& instruction, const SignalPtr& signal, bool has_values) {
    SignalWrites& writes = at_.run.signal_writes;
    if (instruction.signals_another_core()) return at_.counters.set(at_.view, instruction, signal);
    if (instruction.opcode == Opcode::ReleaseBuffer) {
        ++locks_[lock_of(instruction)].releases_done;
        locks_[lock_of(instruction)].last_release = signal;
    }
    if (is_flush(instruction) && signal) writes.flush(at_.view.actor, instruction, signal);
    if (instruction.unit_flag == isa::UnitFlag::Final) unit_flags_.flip(instruction, signal);
    for (const Access& access : instruction.accesses) {
        if (publishes(access)) writes.publish(access, signal, has_values);
        if (access.cached && access.writes() && has_values && may_be_polled())
            writes.hold(at_.view.actor, access.region);
    }
}

}  // namespace aicsim::models
