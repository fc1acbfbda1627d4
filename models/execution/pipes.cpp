#include "models/execution/pipes.hpp"

#include "aicsim/device_options.hpp"

namespace aicsim::models {

using isa::Access;
using isa::Instruction;
using isa::Opcode;
using isa::Pipe;

constexpr uint64_t kLongestPollingLoop = 256;  // in steps

Pipes::Pipes(const Surroundings& surroundings)
    : run_(surroundings.run),
      core_(surroundings.view),
      flags_(surroundings.core.flags),
      data_(run_, core_),
      signals_(surroundings) {
    for (size_t pipe = 0; pipe < pipes_.size(); ++pipe) {
        pipes_[pipe].known = core_.at_start;
        pipes_[pipe].depth = run_.target.queue_depth(core_.kind, static_cast<Pipe>(pipe));
    }
}

Decoded Pipes::decode(const Instruction& instruction) const {
    Decoded decoded;
    data_.decode(instruction, decoded);
    decoded.has_signals =
        signals_.concern(instruction) || (run_.may_poll && LoadPolls::watched_by(instruction) != nullptr);
    return decoded;
}

Pipes::Ticket Pipes::ticket_for(const Instruction& instruction) {
    const bool locks = instruction.opcode == Opcode::GetBuffer || instruction.opcode == Opcode::ReleaseBuffer;
    return {next_order_++, state(Pipe::S).epoch, locks ? signals_.releases_before(instruction) : 0,
            instruction.pipe != Pipe::S ? news_for(instruction.pipe) : nullptr};
}

// What S knows, unless the pipe has heard it.
std::shared_ptr<const Clock> Pipes::news_for(Pipe pipe) {
    if (std::exchange(snapshot_is_stale_, false))
        scalar_snapshot_ = std::make_shared<Clock>(scalar_knowledge());
    return scalar_snapshot_ != state(pipe).joined_scalar_knowledge ? scalar_snapshot_ : nullptr;
}

bool Pipes::can_start(const Instruction& instruction, const Ticket& ticket) const {
    switch (instruction.opcode) {
        case Opcode::SetFlag:
            return true;
        case Opcode::WaitFlag:
            return !flags_[flag_of(instruction)].empty();
        case Opcode::BarrierAll:
            return queued_ == state(Pipe::Dma).queue.size();
        case Opcode::Poll:
            settle_for(instruction);
            return !data_.prepare({instruction.accesses.data(), instruction.accesses.size()}) ||
                   instruction.ready(core_.memory);
        default:
            return signals_.are_ready(instruction, ticket.releases_before);
    }
}

void Pipes::submit(Instruction& instruction, Decoded& decoded, Ticket& ticket) {
    if (state(instruction.pipe).queue.empty() && can_start(instruction, ticket)) {
        run(instruction, decoded, ticket);
        drain();
    } else {
        enqueue(instruction, decoded.memo != nullptr, ticket);
    }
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
            while (run_.running() && !pipe.queue.empty()) {
                Queued& head = pipe.queue.front();
                if (!can_start(head.instruction, head.ticket)) break;
                Decoded decoded = decode(head.instruction);
                run(head.instruction, decoded, head.ticket);
                pipe.queue.pop_front();
                --queued_;
                moved = true;
                std::vector<isa::SiteId>& jammed = run_.outcome.jammed_queues;
                const isa::SiteId site = std::exchange(pipe.jammed_at, 0);
                if (site != 0 && std::ranges::count(jammed, site) == 0) jammed.push_back(site);
            }
        }
    }
}

void Pipes::deepen(Pipe pipe, isa::SiteId site) {
    state(pipe).depth *= 2;
    if (state(pipe).jammed_at == 0) state(pipe).jammed_at = site;
    run_.observers.tell(&Observer::on_queue_deepened, core_, pipe);
}

void Pipes::forget_jam() {
    for (State& pipe : pipes_) pipe.jammed_at = 0;
}

void Pipes::run(Instruction& instruction, Decoded& decoded, const Ticket& ticket) try {
    const Pipe pipe = instruction.pipe;
    State& own = state(pipe);
    learn_from_issue(pipe, ticket);
    own.epoch += instruction.inner_barrier ? 2 : 1;
    Step step{.core = core_,
              .instruction = instruction,
              .order = ticket.order,
              .epoch = own.epoch,
              .start = own.known,
              .is_last_issued = queued_ == 0,
              .memo = decoded.memo};
    if (instruction.opcode == Opcode::SetFlag || instruction.opcode == Opcode::WaitFlag) {
        run_flag(instruction, decoded, step);
    } else {
        run_other(instruction, decoded, step);
    }
    const bool in_order = pipe == Pipe::S || (pipe == Pipe::V && run_.target.vector_pipe_is_ordered);
    if (in_order || instruction.opcode == Opcode::Barrier) complete_through(pipe, own.epoch);
    snapshot_is_stale_ |= pipe == Pipe::S && !step.awaited.empty();
    ++run_.steps;
} catch (const isa::Unsupported& unsupported) {
    run_.stop(StopCause::Unsupported, unsupported.what(), instruction.site);
} catch (const Stop& stop) {
    run_.stop(stop.cause, stop.what(), instruction.site);
}

void Pipes::run_flag(const Instruction& instruction, const Decoded& decoded, Step& step) {
    TokenQueue<SignalPtr>& flag = flags_[flag_of(instruction)];
    if (instruction.opcode == Opcode::SetFlag) {
        SignalPtr raised = make_signal(instruction, true);
        step.raised = raised.get();
        run_.observers.tell_step(step, decoded.observers);
        flag.push(std::move(raised));
    } else {
        const SignalPtr awaited = flag.pop();
        state(instruction.pipe).known.join(awaited->clock);
        step.awaited = {&awaited, 1};
        run_.observers.tell_step(step, decoded.observers);
    }
}

void Pipes::run_other(Instruction& instruction, Decoded& decoded, Step& step) {
    // Its indices may lie in memory, or in a register that its pipe has filled.
    if (instruction.add_indexed_accesses && run_.deferred) {
        settle_for(instruction);
        run_.deferred->settle(core_.actor, instruction.pipe);
    }
    const DataPath::Plan plan = data_.plan(instruction, decoded);
    step.skipped = !plan.is_in_bounds;
    step.uncomputed = plan.runs && !plan.computes;
    if (decoded.has_signals) {
        run_with_signals(instruction, decoded, step, plan.computes);
    } else {
        run_.observers.tell_step(step, decoded.observers);
        if (plan.computes) take_effect(step, false);
        note_progress(instruction, decoded, false);
    }
    State& own = state(instruction.pipe);
    if (instruction.inner_barrier) complete_through(instruction.pipe, own.epoch - 1);
    if (!instruction.accesses.empty()) own.last_data_epoch = own.epoch;
}

[[gnu::noinline]] void Pipes::run_with_signals(const Instruction& instruction, const Decoded& decoded,
                                               Step& step, bool computes) {
    State& own = state(instruction.pipe);
    if (instruction.opcode == Opcode::BarrierAll) drain_all_into_scalar();
    // What a poll may see is kept in step with the signals.
    const bool is_watched =
        decoded.reaches_gm && instruction.unit_flag == isa::UnitFlag::Off && run_.may_poll;
    if (is_watched && run_.deferred) {
        for (const Access& access : instruction.accesses) {
            if (access.region.space() == isa::Space::Gm) run_.deferred->settle(core_, {&access, 1});
        }
    }
    Signals awaited = signals_.acquire(instruction, own.known);

    const Access* watched =
        run_.may_poll && computes && !step.skipped ? LoadPolls::watched_by(instruction) : nullptr;
    LoadPolls::Verdict look;
    if (watched != nullptr) {
        look = load_polls_.look(instruction, core_.actor, own.known, run_.signal_writes);
        note_look(instruction, *watched, look.looks_again && !look.acquires);
        if (look.acquires) run_.signal_writes.collect(watched->region, awaited);
        for (const SignalPtr& signal : awaited) own.known.join(signal->clock);
    }

    const PipeSignals::Need need = signals_.need_for_signal(instruction);
    const bool covers_pipe = need == PipeSignals::Need::OfWholePipe ||
                             own.known.covers(core_.actor, instruction.pipe, own.last_data_epoch);
    const SignalPtr raised =
        need != PipeSignals::Need::None ? make_signal(instruction, covers_pipe) : nullptr;
    step.awaited = {awaited.data(), awaited.size()};
    step.raised = raised.get();
    step.looks_again = look.looks_again;
    run_.observers.tell_step(step, decoded.observers);
    signals_.release(instruction, raised, computes);

    if (look.withheld) {
        run_.signal_writes.without({watched->region, core_.actor, own.known, *look.withheld},
                                   [&] { DataPath::execute(instruction, core_.memory); });
    } else if (computes) {
        take_effect(step, is_watched);
    }
    // A dsb waits for the scalar unit's stores to UB, as a flag from S would.
    if (instruction.opcode == Opcode::DataBarrier &&
        (instruction.mode == DSB_ALL || instruction.mode == DSB_UB)) {
        own.known.advance(kFencedScalar, own.epoch);
        snapshot_is_stale_ = true;
    }
    note_progress(instruction, decoded, watched != nullptr || instruction.pipe == Pipe::S);
}

void Pipes::take_effect(const Step& step, bool is_watched) const {
    const Instruction& instruction = step.instruction;
    if (run_.deferred) [[unlikely]] {
        run_.deferred->take(step,
                            is_watched || instruction.pipe == Pipe::S || instruction.add_indexed_accesses);
    } else if (instruction.execute) {
        DataPath::execute(instruction, core_.memory);
    }
}

void Pipes::settle_for(const Instruction& instruction) const {
    if (run_.deferred)
        run_.deferred->settle(core_, {instruction.accesses.data(), instruction.accesses.size()});
}

// A loop that waits on GM looks, flushes, fences and computes, but moves no other data and signals nobody.
void Pipes::note_progress(const Instruction& instruction, const Decoded& decoded, bool is_look) {
    const bool moves_on = decoded.writes_gm || instruction.signals_another_core() ||
                          (decoded.reaches_gm && !is_look && instruction.pipe != Pipe::S);
    if (moves_on) {
        is_spinning_ = false;
        if (!load_polls_.is_settled()) settle_polls();
    } else if (instruction.pipe == Pipe::S && !decoded.reaches_gm && !decoded.writes &&
               !instruction.accesses.empty()) {
        load_polls_.note_scalar_read();
    }
    if (is_spinning_ && ++steps_since_look_ > kLongestPollingLoop) is_spinning_ = false;
    if (moves_on || (decoded.writes && !is_spinning_)) ++run_.productive_steps;
}

void Pipes::note_look(const Instruction& read, const Access& watched, bool repeats) {
    is_spinning_ = has_looked_again_ = repeats;
    steps_since_look_ = 0;
    if (repeats)
        spin_ = {.opcode = Opcode::Poll, .mnemonic = read.mnemonic, .site = read.site, .accesses = {watched}};
}

[[gnu::noinline]] void Pipes::settle_polls() {
    for (const isa::SiteId site : load_polls_.settle())
        run_.observers.tell(&Observer::on_notice, core_, site, std::string_view(), ConfirmedPoll{});
}

void Pipes::learn_from_issue(Pipe pipe, const Ticket& ticket) {
    State& own = state(pipe);
    if (ticket.scalar_knowledge && ticket.scalar_knowledge != own.joined_scalar_knowledge) {
        own.known.join(*ticket.scalar_knowledge);
        own.joined_scalar_knowledge = ticket.scalar_knowledge;
    }
    own.known.advance(isa::index_of(Pipe::S), ticket.scalar_epoch);
}

void Pipes::complete_through(Pipe pipe, Epoch epoch) {
    state(pipe).known.advance(isa::index_of(pipe), epoch);
}

void Pipes::drain_all_into_scalar() {
    Clock& scalar = state(Pipe::S).known;
    for (size_t pipe = 1; pipe < isa::index_of(Pipe::Dma); ++pipe) {
        scalar.join(pipes_[pipe].known);
        scalar.advance(pipe, pipes_[pipe].epoch);
    }
    // The barrier itself has already taken its epoch.
    scalar.advance(kFencedScalar, state(Pipe::S).epoch - 1);
    snapshot_is_stale_ = true;
}

SignalPtr Pipes::make_signal(const Instruction& instruction, bool covers_pipe) {
    const State& own = state(instruction.pipe);
    auto* signal = new Signal(core_.actor, instruction, own.epoch, own.known);
    if (covers_pipe) signal->clock.advance(isa::index_of(instruction.pipe), own.epoch);
    if (instruction.pipe == Pipe::S) signal->clock.advance(kFencedScalar, own.epoch);
    return signal;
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
