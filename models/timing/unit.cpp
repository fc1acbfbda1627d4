#include "models/timing/unit.hpp"

namespace aicsim::models {

Unit::Unit(const sc_core::sc_module_name& name, CoreParts& core, isa::Pipe pipe)
    : sc_module(name), core_(core), replay_(core.replay), pipe_(pipe) {
    bus.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
    details_.pipe = pipe;
    payload_.set_extension(&details_);
    SC_METHOD(step);
    sensitive << woken_;
}

Unit::~Unit() {
    payload_.clear_extension(&details_);
}

void Unit::step() {
    if (replay_.failure) return;
    // SystemC would print an exception and turn it into one of its own.
    try {
        const uint64_t now = sc_core::sc_time_stamp().value();
        asleep_ = false;
        const Next next = proceed(now);
        if (next != kWhenWoken) {
            next_trigger(sc_core::sc_time::from_value(next - now));
        } else if (awaited_event_ != nullptr) {
            next_trigger(*std::exchange(awaited_event_, nullptr));
        } else {
            asleep_ = true;
        }
    } catch (...) {
        replay_.failure = std::current_exception();
    }
}

void Unit::wake() {
    if (!std::exchange(asleep_, false)) return;
    // Outside the simulation, as when tasks have been added, only a delayed notification is allowed.
    if (sc_core::sc_get_status() == sc_core::SC_RUNNING) {
        woken_.notify();
    } else {
        woken_.notify(sc_core::SC_ZERO_TIME);
    }
}

bool Unit::await(const Job& job, Moment& start) {
    if (job.operation->opcode == isa::Opcode::WaitFlag) return await_flag(*job.operation, start);
    return !job.signals || await_signals(job, start);
}

bool Unit::await_flag(const Operation& wait, Moment& start) {
    Flag& flag = core_.flag(wait.flag);
    if (flag.sets.empty()) {
        flag.is_awaited = true;
        sleep_until(flag.event);
        return false;
    }
    const Token& set = flag.sets.front();
    flag.sets.drop();
    awaited_set_ = set.slice;
    if (set.raised.cycle + replay_.flag_cycles > start.cycle)
        start_after(set, set.raised.cycle,
                    {wait.site, set.site, Stall::Cause::Flag, core_.agenda.kind, pipe_, wait.peer}, wait,
                    start);
    return true;
}

[[gnu::noinline]] bool Unit::await_signals(const Job& job, Moment& start) {
    const ActorId actor = backlog().actor;
    const TimedSignal* last = nullptr;
    uint64_t sent = 0;
    uint64_t arrival = start.cycle;
    for (const auto& signal : job.signals->awaited) {
        if (!signal->token) {
            if (std::ranges::count(signal->waiting, this) == 0) signal->waiting.push_back(this);
            return false;
        }
        const uint64_t usable = signal->token->raised.cycle - overlap(*job.operation, *signal);
        const uint32_t latency = signal->actor == actor ? replay_.flag_cycles : replay_.cross_core_cycles;
        if (usable + latency <= arrival) continue;
        last = signal.get();
        sent = usable;
        arrival = sent + latency;
    }
    if (last == nullptr) return true;
    const auto cause = last->actor == actor ? Stall::Cause::Flag : Stall::Cause::OtherCore;
    start_after(*last->token, sent,
                {job.operation->site, last->token->site, cause, core_.agenda.kind, pipe_, last->pipe},
                *job.operation, start);
    return true;
}

void Unit::start_after(const Token& token, uint64_t sent, const Stall& cause, const Operation& wait,
                       Moment& start) {
    const bool is_flag = cause.cause == Stall::Cause::Flag;
    const uint64_t arrival = sent + (is_flag ? replay_.flag_cycles : replay_.cross_core_cycles);
    stall(cause, start.cycle, arrival);
    start = {sent, token.raised.path};
    replay_.path.begin(start, activity(Activity::Kind::Sync, wait,
                                       is_flag ? Activity::Delay::Flag : Activity::Delay::CrossCore));
    start.cycle = arrival;
}

void Unit::stall(const Stall& cause, uint64_t ready, uint64_t start) {
    const uint64_t idle_from = std::max(ready, done_.cycle);
    if (start <= idle_from) return;
    time_.stalled += start - idle_from;
    total_of(cause) += start - idle_from;
    if (cause.cause != Stall::Cause::FullQueue) stalled_before_next_ += start - idle_from;
}

uint64_t& Unit::total_of(const Stall& cause) {
    auto& [recent, total] = recent_stalls_[cause.site % recent_stalls_.size()];
    if (total == nullptr || recent != cause) [[unlikely]] {
        recent = cause;
        total = &replay_.stalls[cause];
    }
    return *total;
}

double Unit::transport(uint64_t address, uint64_t bytes, bool writes) {
    payload_.set_command(writes ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
    payload_.set_address(address);
    payload_.set_data_length(static_cast<unsigned>(bytes));
    payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    details_.end = details_.begin;
    sc_core::sc_time delay;
    bus->b_transport(payload_, delay);
    if (!payload_.is_response_ok()) throw std::runtime_error("a memory of the timed model refused an access");
    return std::max(details_.end, details_.begin + static_cast<double>(static_cast<int64_t>(delay.value())));
}

double Unit::use_memories(const Operation& operation, double begin, double cycles) {
    details_.begin = begin;
    details_.cycles = cycles;
    double end = begin;
    for (const Operation::Use& use : operation.uses) {
        details_.extent = use.extent;
        end = std::max(end, transport(bus_address(use.space, use.begin), use.end - use.begin, use.writes));
    }
    return end;
}

void Unit::retire(Job& job, const Moment& start, uint64_t cycles) {
    const uint64_t begin = std::max(start.cycle, done_.cycle);
    if (start.cycle + cycles > done_.cycle) {
        done_.set(start, cycles);
    } else {
        ++done_.cycle;
    }
    time_.busy += done_.cycle - begin;
    ++time_.instructions;
    if (replay_.timeline != nullptr) report(job, begin, start.cycle);
    stalled_before_next_ = 0;
    if (job.operation->opcode == isa::Opcode::SetFlag) {
        Flag& flag = core_.flag(job.operation->flag);
        Token& set = flag.sets.extend();
        set.raised.set(done_);
        set.slice = job.serial;
        set.site = job.operation->site;
        if (std::exchange(flag.is_awaited, false)) flag.event.notify();
    } else if (job.signals) {
        raise(job, begin);
        job.signals.reset();
    }
}

[[gnu::noinline]] void Unit::raise(const Job& job, uint64_t begin) {
    if (!job.signals->raised) return;
    TimedSignal& signal = *job.signals->raised;
    signal.token = {done_, job.serial, job.operation->site};
    if (job.operation->opcode == isa::Opcode::CrossCoreSet) {
        SignalHub& hub = replay_.signal_hubs[replay_.recorder.system().task(backlog().task).device];
        const uint64_t wait = hub.wait_for_turn(done_.cycle, replay_.costs.sync.cross_core_interval,
                                                sc_core::sc_time_stamp().value());
        if (wait > 0)
            replay_.path.begin(signal.token->raised,
                               activity(Activity::Kind::Sync, *job.operation, Activity::Delay::SignalQueue));
        signal.token->raised.cycle += wait;
    }
    signal.slice_cycles = done_.cycle - begin;
    for (Sleeper* sleeper : std::exchange(signal.waiting, {})) sleeper->wake();
}

[[gnu::noinline]] void Unit::report(const Job& job, uint64_t begin, uint64_t started) const {
    const Operation& operation = *job.operation;
    boost::container::small_vector<uint64_t, 2> awaited;
    if (operation.opcode == isa::Opcode::WaitFlag) awaited.push_back(awaited_set_);
    for (size_t i = 0; job.signals && i < job.signals->awaited.size(); ++i)
        awaited.push_back(job.signals->awaited[i]->token->slice);
    replay_.timeline->add(
        {.core = core_.agenda.name,
         .pipe = pipe_,
         .opcode = operation.opcode,
         .mnemonic = operation.mnemonic,
         .site = operation.site,
         .begin = begin,
         .end = done_.cycle,
         .id = job.serial,
         .awaited = {awaited.data(), awaited.size()},
         .hidden = operation.hidden,
         .raises = operation.opcode == isa::Opcode::SetFlag || (job.signals && job.signals->raised),
         .stalled = stalled_before_next_,
         .actor = backlog().actor,
         .started = started});
}

}  // namespace aicsim::models
