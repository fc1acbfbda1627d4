#include "models/timing/pipe_unit.hpp"

#include "models/prefetch.hpp"

namespace aicsim::models {

namespace {

void prefetch_next(const TokenQueue<Job>& jobs) {
    if (jobs.size() < 3) return;
    prefetch(&jobs[2], sizeof(Job));
    prefetch(jobs[1].awaited.empty() ? jobs[1].raised.get() : jobs[1].awaited.front().get(), sizeof(Signal));
}

}  // namespace

PipeUnit::PipeUnit(Replay& replay, Seat& seat, isa::Pipe pipe, Unit& scalar, int depth)
    : Unit(replay, seat, pipe),
      scalar_(scalar),
      prefetches_(replay.recorder.seats().size() > 1),
      queue_(static_cast<size_t>(depth)) {}

void PipeUnit::accept(const Moment& issued, uint64_t cycles_later) {
    if (replay_.timeline != nullptr) gauge().enter(issued.cycle + cycles_later);
    // Otherwise the pipe is waiting for something else.
    const bool was_idle = is_idle();
    queue_.push(issued, cycles_later);
    if (was_idle) wake();
}

[[gnu::noinline]] QueueGauge& PipeUnit::gauge() {
    if (!gauge_)
        gauge_.emplace(Counter(*replay_.timeline, seat_.name, std::string(isa::name(pipe())) + " queue"));
    return *gauge_;
}

void PipeUnit::finish_trace() {
    if (gauge_) gauge_->finish();
}

std::optional<uint64_t> PipeUnit::starved_of() const {
    const TokenQueue<Job>& jobs = stream().jobs[isa::index_of(pipe())];
    if (!is_idle() || jobs.empty()) return std::nullopt;
    return jobs.front().serial;
}

[[gnu::flatten]] Unit::Next PipeUnit::proceed(uint64_t now) {
    if (is_idle()) return kWhenWoken;
    TokenQueue<Job>& jobs = stream().jobs[isa::index_of(pipe())];
    do {
        Job* job = replay_.recorder.next_job(jobs);
        if (prefetches_) prefetch_next(jobs);
        if (job == nullptr || (!has_started_ && !start(*job))) return kWhenWoken;
        if (job->gm) {
            has_started_ = true;
            if (const uint64_t next = transfer(*job, now); next > now) return next;
            has_started_ = false;
        }
        finish(*job, now);
        jobs.drop();
    } while (queue_.size() > 0);
    scalar_.wake();
    return kWhenWoken;
}

// If it fails, the cursor has moved only as far as it will in any case.
bool PipeUnit::start(const Job& job) {
    if (queue_.front().cycle >= cursor_.cycle) cursor_.set(queue_.front());
    if (job.opcode == isa::Opcode::Barrier) delay_until(cursor_, done());
    if (!await_signals(job, cursor_)) return false;
    if (job.price.factor) change_factor(job, cursor_);
    if (gauge_) gauge_->leave(cursor_.cycle);
    queue_.pop(cursor_);
    if (queue_.free_places() == 1) scalar_.wake();
    if (job.opcode == isa::Opcode::Data) replay_.path.begin(cursor_, activity(Activity::Kind::Work, job));
    return true;
}

void PipeUnit::change_factor(const Job& job, Moment& start) {
    if (std::exchange(factor_, job.price.factor) == job.price.factor || done().cycle <= start.cycle) return;
    occupied_ += done().cycle - start.cycle;
    start.set(done());
}

// Returns a later cycle if it must go on then.
[[gnu::noinline, gnu::flatten]] uint64_t PipeUnit::transfer(const Job& job, uint64_t now) {
    if (!flight_) {
        if (cursor_.cycle > now) return cursor_.cycle;
        flight_ = replay_.memory.begin(*job.gm, job.price, cursor_.cycle);
    }
    const L1Bank* bank = job.l1_bank && pipe() == isa::Pipe::Mte2 ? &seat_.l1[*job.l1_bank] : nullptr;
    while (flight_->chunks > 0) {
        if (const auto cycle = static_cast<uint64_t>(flight_->cycle); cycle > now) return cycle;
        replay_.memory.move_chunk(*flight_, bank);
    }
    return now;
}

void PipeUnit::finish(Job& job, uint64_t now) {
    uint64_t occupancy = job.price.occupancy;
    uint64_t latency = 0;
    if (flight_) {
        occupancy = whole_cycles(flight_->cycle - static_cast<double>(cursor_.cycle));
        latency = flight_->latency;
        flight_.reset();
    }
    if (job.l1_bank && pipe() == isa::Pipe::Mte1)
        seat_.l1[*job.l1_bank].add_read(cursor_.cycle, cursor_.cycle + occupancy, now);
    occupied_ += occupancy;
    retire(job, cursor_, std::max<uint64_t>(occupancy + job.price.drain, job.price.minimum) + latency);
    cursor_.cycle += occupancy;
}

}  // namespace aicsim::models
