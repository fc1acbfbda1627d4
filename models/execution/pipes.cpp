#include "models/execution/pipes.hpp"

#include "aicsim/device_options.hpp"

namespace aicsim::models {
namespace {

using isa::Access;
using isa::Instruction;
using isa::Opcode;
using isa::Pipe;

size_t lock_of(const Instruction& instruction) {
    return static_cast<size_t>(instruction.id) % BufferLock::kIds;
}

bool is_flush(const Instruction& instruction) {
    return instruction.opcode == Opcode::FlushLine || instruction.opcode == Opcode::FlushCache;
}

}  // namespace

// A loop that waits on GM reads, flushes and fences, but writes nothing there and signals nobody.
bool Pipes::is_productive(const Instruction& instruction) {
    if (instruction.signals_another_core()) return true;
    return std::ranges::any_of(instruction.accesses, [](const Access& a) { return a.writes(); }) &&
           std::ranges::count(instruction.accesses, Access::Kind::Poll, &Access::kind) == 0;
}

Pipes::Pipes(Fabric& fabric, const CoreView& core) : fabric_(fabric), core_(core), data_(fabric, core) {
    for (State& pipe : pipes_) pipe.known = Clock(core);
}

Pipes::Ticket Pipes::ticket_for(const Instruction& instruction) {
    Ticket ticket{.order = next_order_++, .scalar_epoch = state(Pipe::S).epoch};
    if (instruction.opcode == Opcode::GetBuffer)
        ticket.releases_before = locks_[lock_of(instruction)].releases_issued;
    if (instruction.opcode == Opcode::ReleaseBuffer) ++locks_[lock_of(instruction)].releases_issued;
    if (instruction.pipe != Pipe::S) ticket.scalar_knowledge = news_for(instruction.pipe);
    return ticket;
}

// What S knows, unless the pipe has heard it.
std::shared_ptr<const Clock> Pipes::news_for(Pipe pipe) {
    if (std::exchange(snapshot_is_stale_, false))
        scalar_snapshot_ = std::make_shared<Clock>(scalar_knowledge());
    return scalar_snapshot_ != state(pipe).joined_scalar_knowledge ? scalar_snapshot_ : nullptr;
}

bool Pipes::can_start(const Instruction& instruction, const Ticket& ticket) const {
    switch (instruction.opcode) {
        case Opcode::WaitFlag:
            return !flags_[flag_of(instruction)].empty();
        case Opcode::BarrierAll:
            return queued_ == pipes_[isa::index_of(Pipe::Dma)].queue.size();
        case Opcode::CrossCoreWait:
        case Opcode::IntraBlockWait:
            return fabric_.counters.can_take(core_, instruction);
        case Opcode::GetBuffer:
            return locks_[lock_of(instruction)].releases_done >= ticket.releases_before;
        case Opcode::Poll:
            return !data_.prepare({instruction.accesses.data(), instruction.accesses.size()}) ||
                   instruction.ready(core_.memory);
        default:
            return instruction.unit_flag == isa::UnitFlag::Off || unit_flags_.allow(instruction);
    }
}

void Pipes::submit(Instruction& instruction, bool is_kept, Ticket& ticket) {
    State& pipe = state(instruction.pipe);
    if (pipe.queue.empty() && can_start(instruction, ticket)) {
        run(instruction, ticket);
        drain();
        return;
    }
    enqueue(instruction, is_kept, ticket);
}

[[gnu::noinline]] void Pipes::enqueue(Instruction& instruction, bool is_kept, Ticket& ticket) {
    State& pipe = state(instruction.pipe);
    pipe.queue.push_back({is_kept ? Instruction(instruction) : std::move(instruction), std::move(ticket)});
    ++queued_;
}

[[gnu::noinline]] void Pipes::run_queued() {
    for (bool moved = true; moved && queued_ > 0;) {
        moved = false;
        for (State& pipe : pipes_) {
            while (fabric_.running() && !pipe.queue.empty()) {
                Queued& head = pipe.queue.front();
                if (!can_start(head.instruction, head.ticket)) break;
                run(head.instruction, head.ticket);
                pipe.queue.pop_front();
                --queued_;
                moved = true;
            }
        }
    }
}

void Pipes::run(Instruction& instruction, const Ticket& ticket) try {
    const Pipe pipe = instruction.pipe;
    learn_from_issue(pipe, ticket);
    state(pipe).epoch += instruction.inner_barrier ? 2 : 1;
    if (instruction.opcode == Opcode::SetFlag || instruction.opcode == Opcode::WaitFlag) {
        run_flag(instruction, ticket);
    } else {
        run_other(instruction, ticket);
    }
    end_step(instruction);
} catch (const isa::Unsupported& unsupported) {
    fabric_.stop(unsupported.what(), instruction.site);
}

void Pipes::end_step(const Instruction& instruction) {
    const Pipe pipe = instruction.pipe;
    const bool in_order = pipe == Pipe::S || (pipe == Pipe::V && fabric_.target.vector_pipe_is_ordered);
    if (in_order || instruction.opcode == Opcode::Barrier) complete_through(pipe, state(pipe).epoch);
    ++fabric_.steps;
}

void Pipes::run_flag(const Instruction& instruction, const Ticket& ticket) {
    const State& own = state(instruction.pipe);
    TokenQueue<SignalPtr>& flag = flags_[flag_of(instruction)];
    const bool sets = instruction.opcode == Opcode::SetFlag;
    const SignalPtr awaited = sets ? nullptr : flag.pop();
    SignalPtr raised = sets ? make_signal(instruction, true) : nullptr;
    if (!sets) learn(instruction.pipe, awaited->clock);
    const Step step{core_, instruction, ticket.order, own.epoch, own.known, {&awaited, sets ? 0U : 1U},
                    raised};
    fabric_.audience.tell_step(step);
    if (sets) flag.push(std::move(raised));
}

[[gnu::noinline, gnu::flatten]] void Pipes::run_other(Instruction& instruction, const Ticket& ticket) {
    State& own = state(instruction.pipe);
    const DataPath::Plan plan = data_.plan(instruction);
    const Signals awaited = acquire(instruction);
    const SignalPtr raised = signal_for(instruction);
    const Step step{core_,       instruction,        ticket.order,
                    own.epoch,   own.known,          {awaited.data(), awaited.size()},
                    raised,      !plan.is_in_bounds, plan.runs && !plan.computes,
                    queued_ == 0};
    fabric_.audience.tell_step(step);
    if (plan.computes && instruction.execute) data_.execute(instruction);
    release(instruction, raised);

    if (instruction.inner_barrier) complete_through(instruction.pipe, own.epoch - 1);
    if (!instruction.accesses.empty()) own.last_data_epoch = own.epoch;
    if (is_productive(instruction)) ++fabric_.productive_steps;
}

void Pipes::learn_from_issue(Pipe pipe, const Ticket& ticket) {
    State& own = state(pipe);
    if (ticket.scalar_knowledge && ticket.scalar_knowledge != own.joined_scalar_knowledge) {
        own.known.join(*ticket.scalar_knowledge);
        own.joined_scalar_knowledge = ticket.scalar_knowledge;
    }
    own.known.advance(isa::index_of(Pipe::S), ticket.scalar_epoch);
}

void Pipes::learn(Pipe pipe, const Clock& clock) {
    state(pipe).known.join(clock);
    if (pipe == Pipe::S) snapshot_is_stale_ = true;
}

void Pipes::complete_through(Pipe pipe, Epoch epoch) {
    state(pipe).known.advance(isa::index_of(pipe), epoch);
}

void Pipes::drain_all_into_scalar() {
    Clock& scalar = state(Pipe::S).known;
    for (size_t pipe = 1; pipe < isa::index_of(Pipe::Dma); ++pipe) {
        learn(Pipe::S, pipes_[pipe].known);
        scalar.advance(pipe, pipes_[pipe].epoch);
    }
    // The barrier itself has already taken its epoch.
    scalar.advance(kFencedScalar, state(Pipe::S).epoch - 1);
}

Signals Pipes::acquire(const Instruction& instruction) {
    Signals awaited;
    switch (instruction.opcode) {
        case Opcode::BarrierAll:
            drain_all_into_scalar();
            break;
        case Opcode::CrossCoreWait:
        case Opcode::IntraBlockWait: {
            const auto count = fabric_.counters.take(core_, instruction);
            learn(instruction.pipe, count->clock);
            return {count->signals.begin(), count->signals.end()};
        }
        case Opcode::GetBuffer: {
            // Two sections on one pipe are not ordered.
            const SignalPtr& release = locks_[lock_of(instruction)].last_release;
            if (release && release->pipe != instruction.pipe) awaited.push_back(release);
            break;
        }
        default:
            if (instruction.unit_flag != isa::UnitFlag::Off) unit_flags_.collect(instruction, awaited);
            for (const Access& access : instruction.accesses) {
                if (access.kind == Access::Kind::Poll) fabric_.publications.collect(access.region, awaited);
            }
    }
    for (const SignalPtr& signal : awaited) learn(instruction.pipe, signal->clock);
    return awaited;
}

bool Pipes::publishes(const Access& access) const {
    return access.writes() && !access.cached && access.region.space() == isa::Space::Gm &&
           fabric_.publishes() && access.region.bytes() <= Publications::kLargestSignal;
}

SignalPtr Pipes::signal_for(const Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    const State& own = state(instruction.pipe);
    const bool drains = instruction.signals_another_core() || opcode == Opcode::ReleaseBuffer ||
                        instruction.unit_flag == isa::UnitFlag::Final;
    const bool wanted =
        drains || (is_flush(instruction) && fabric_.publications.holds(core_.index, instruction)) ||
        std::ranges::any_of(instruction.accesses, [this](const Access& a) { return publishes(a); });
    if (!wanted) return nullptr;
    // Seeing a store says nothing of earlier ones on its pipe that it may have overtaken.
    return make_signal(instruction,
                       drains || own.known.covers(core_.index, instruction.pipe, own.last_data_epoch));
}

SignalPtr Pipes::make_signal(const Instruction& instruction, bool covers_pipe) {
    const State& own = state(instruction.pipe);
    auto* signal = new Signal(core_.index, instruction, own.known);
    if (covers_pipe) signal->clock.advance(isa::index_of(instruction.pipe), own.epoch);
    if (instruction.pipe == Pipe::S) signal->clock.advance(kFencedScalar, own.epoch);
    return signal;
}

void Pipes::release(const Instruction& instruction, const SignalPtr& signal) {
    switch (instruction.opcode) {
        case Opcode::CrossCoreSet:
        case Opcode::IntraBlockSet:
            return fabric_.counters.set(core_, instruction, signal);
        case Opcode::ReleaseBuffer:
            ++locks_[lock_of(instruction)].releases_done;
            locks_[lock_of(instruction)].last_release = signal;
            return;
        case Opcode::DataBarrier:
            // It waits for the scalar unit's stores to UB, as a flag from S would.
            if (instruction.mode != DSB_ALL && instruction.mode != DSB_UB) return;
            state(Pipe::S).known.advance(kFencedScalar, state(Pipe::S).epoch);
            snapshot_is_stale_ = true;
            return;
        case Opcode::FlushLine:
        case Opcode::FlushCache:
            if (signal) fabric_.publications.flush(core_.index, instruction, signal);
            return;
        default:
            if (instruction.unit_flag == isa::UnitFlag::Final) unit_flags_.flip(instruction, signal);
            for (const Access& access : instruction.accesses) {
                if (publishes(access)) fabric_.publications.publish(access, signal);
                if (access.cached && access.writes() && fabric_.publishes()) {
                    fabric_.publications.hold(core_.index, access.region);
                }
            }
    }
}

void Pipes::list_blocked(std::vector<BlockedPipe>& blocked) const {
    for (const State& pipe : pipes_) {
        if (pipe.queue.empty()) continue;
        BlockedPipe& entry = blocked.emplace_back(BlockedPipe{&core_, &pipe.queue.front().instruction, {}});
        for (auto next = std::next(pipe.queue.begin()); next != pipe.queue.end(); ++next) {
            entry.queued_behind.push_back(&next->instruction);
        }
    }
}

}  // namespace aicsim::models
