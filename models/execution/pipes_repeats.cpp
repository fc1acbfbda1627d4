// The short way through a pipe, for a repeated instruction that waits for nothing but a flag.
#include "models/execution/pipes.hpp"

namespace aicsim::models {

[[gnu::noinline]] void Pipes::classify(Repeat& repeat) const {
    const isa::Instruction& instruction = repeat.instruction;
    repeat.kind = Repeat::Kind::Other;
    if (instruction.pipe == isa::Pipe::S || instruction.unit_flag != isa::UnitFlag::Off) return;
    if (instruction.opcode == isa::Opcode::SetFlag) repeat.kind = Repeat::Kind::SetFlag;
    if (instruction.opcode == isa::Opcode::WaitFlag) repeat.kind = Repeat::Kind::WaitFlag;
    if (instruction.opcode == isa::Opcode::Barrier) repeat.kind = Repeat::Kind::Barrier;
    repeat.flag = static_cast<uint16_t>(flag_of(instruction));

    const auto concerns_others = [this](const isa::Access& access) {
        return access.kind == isa::Access::Kind::Poll || access.cached || publishes(access);
    };
    if (instruction.opcode != isa::Opcode::Data || instruction.accesses.empty() ||
        std::ranges::any_of(instruction.accesses, concerns_others) || !data_.plan_repeats(repeat))
        return;
    repeat.kind = Repeat::Kind::Data;
    repeat.is_productive = is_productive(instruction);
}

bool Pipes::run_repeat(Repeat& repeat) {
    using enum Repeat::Kind;
    if (repeat.kind == Unknown) classify(repeat);
    const Repeat::Kind kind = repeat.kind;
    const isa::Instruction& instruction = repeat.instruction;
    State& own = state(instruction.pipe);
    if (kind == Other || !own.queue.empty() || (kind == WaitFlag && flags_[repeat.flag].empty()) ||
        (repeat.reaches_gm && !data_.prepare_gm(repeat)))
        return false;

    if (snapshot_is_stale_ || scalar_snapshot_ != own.joined_scalar_knowledge) catch_up(instruction.pipe);
    own.known.advance(isa::index_of(isa::Pipe::S), state(isa::Pipe::S).epoch);
    own.epoch += instruction.inner_barrier ? 2 : 1;
    SignalPtr signal;
    const SignalPtr none;
    Step step{core_, instruction, next_order_++, own.epoch, own.known, {}, kind == SetFlag ? signal : none};
    if (kind == SetFlag) {
        signal = make_signal(instruction, true);
        fabric_.audience.tell_step(step, repeat);
        flags_[repeat.flag].push(std::move(signal));
    } else if (kind == WaitFlag) {
        signal = flags_[repeat.flag].pop();
        own.known.join(signal->clock);
        step.awaited = {&signal, 1};
        fabric_.audience.tell_step(step, repeat);
    } else {
        step.uncomputed = kind == Data && !data_.computes(repeat);
        step.is_last_issued = queued_ == 0;
        fabric_.audience.tell_step(step, repeat);
        if (!step.uncomputed && instruction.execute) data_.execute(instruction);
        if (instruction.inner_barrier) complete_through(instruction.pipe, own.epoch - 1);
        if (kind == Data) own.last_data_epoch = own.epoch;
        if (repeat.is_productive) ++fabric_.productive_steps;
    }
    end_step(instruction);
    drain();
    return true;
}

[[gnu::noinline]] void Pipes::catch_up(isa::Pipe pipe) {
    learn_from_issue(pipe, {.scalar_knowledge = news_for(pipe)});
}

}  // namespace aicsim::models
