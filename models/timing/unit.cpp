#include "models/timing/unit.hpp"

namespace aicsim::models {

Unit::Next Unit::run(uint64_t now) {
    const Next next = proceed(now);
    asleep_ = next == kWhenWoken;
    return next;
}

void Unit::wake() {
    if (std::exchange(asleep_, false)) alarm_();
}

bool Unit::await_signals(const Job& job, Moment& start) {
    if (job.awaited.empty()) return true;
    const int core = stream().index;
    const Signal* last = nullptr;
    uint64_t sent = 0;
    uint64_t arrival = start.cycle;
    for (const SignalPtr& signal : job.awaited) {
        SignalTime& time = signal->time;
        if (!time.is_raised) {
            if (std::ranges::find(time.waiting, this) == time.waiting.end()) time.waiting.push_back(this);
            return false;
        }
        const uint64_t overlap =
            job.by_unit_flags ? std::min<uint64_t>(job.price.occupancy, time.slice_cycles) : 0;
        const uint32_t latency = signal->core == core ? replay_.flag_cycles : replay_.cross_core_cycles;
        if (time.raised.cycle - overlap + latency > arrival) {
            last = signal.get();
            sent = time.raised.cycle - overlap;
            arrival = sent + latency;
        }
    }
    if (last == nullptr) return true;
    const auto cause = last->core == core ? Stall::Cause::Flag : Stall::Cause::OtherCore;
    stall({job.site, last->site, cause, seat_.kind, pipe_, last->pipe}, start.cycle, arrival);
    start = {sent, last->time.raised.path};
    replay_.path.begin(start, activity(Activity::Kind::Sync, job));
    start.cycle = arrival;
    return true;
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

void Unit::retire(Job& job, const Moment& start, uint64_t cycles) {
    const uint64_t begin = std::max(start.cycle, done_.cycle);
    if (start.cycle + cycles > done_.cycle) {
        done_.set(start, cycles);
    } else {
        ++done_.cycle;
    }
    time_.busy += done_.cycle - begin;
    ++time_.instructions;
    if (replay_.timeline != nullptr) report(job, begin);
    stalled_before_next_ = 0;
    if (job.raised) {
        SignalTime& time = job.raised->time;
        time.is_raised = true;
        time.raised = done_;
        time.slice = job.serial;
        time.slice_cycles = done_.cycle - begin;
        for (Unit* unit : time.waiting) unit->wake();
        time.waiting.clear();
    }
    job.release();
}

[[gnu::noinline]] void Unit::report(const Job& job, uint64_t begin) const {
    boost::container::small_vector<uint64_t, 2> awaited;
    for (const SignalPtr& signal : job.awaited) awaited.push_back(signal->time.slice);
    replay_.timeline->add({.core = seat_.name,
                           .pipe = pipe_,
                           .opcode = job.opcode,
                           .mnemonic = job.mnemonic,
                           .site = job.site,
                           .begin = begin,
                           .end = done_.cycle,
                           .id = job.serial,
                           .awaited = {awaited.data(), awaited.size()},
                           .hidden = job.hidden,
                           .raises = job.raised != nullptr,
                           .stalled = stalled_before_next_});
}

}  // namespace aicsim::models
