#include "models/timing/pipe_unit.hpp"

#include "models/timing/shared_memory.hpp"

namespace aicsim::models {

constexpr uint64_t kChunkBytes = 16384;

PipeUnit::PipeUnit(const sc_core::sc_module_name& name, CoreParts& core, isa::Pipe pipe, Unit& scalar)
    : Unit(name, core, pipe),
      scalar_(scalar),
      queue_(core.replay.chip.target.queue_depth(core.agenda.kind, pipe)) {}

void PipeUnit::accept(const Moment& issued, uint64_t cycles_later) {
    if (replay_.timeline != nullptr) gauge().enter(issued.cycle + cycles_later);
    // Otherwise the pipe is waiting for something else.
    const bool was_idle = is_idle();
    queue_.push(issued, cycles_later);
    if (was_idle) wake();
}

[[gnu::noinline]] QueueGauge& PipeUnit::gauge() {
    if (!gauge_)
        gauge_.emplace(
            Counter(*replay_.timeline, core_.agenda.name, std::string(isa::name(pipe())) + " queue"));
    return *gauge_;
}

void PipeUnit::finish_trace() {
    if (gauge_) gauge_->finish();
}

[[gnu::flatten]] Unit::Next PipeUnit::proceed(uint64_t now) {
    if (is_idle()) return kWhenWoken;
    TokenQueue<Job>& jobs = backlog().jobs[isa::index_of(pipe())];
    do {
        Job* job = replay_.recorder.next_job(jobs);
        if (job == nullptr || (!has_started_ && !start(*job))) return kWhenWoken;
        if (job->gm) {
            has_started_ = true;
            if (const uint64_t next = transfer(*job, now); next > now) return next;
            has_started_ = false;
        }
        finish(*job);
        jobs.drop();
    } while (queue_.size() > 0);
    scalar_.wake();
    return kWhenWoken;
}

// If it fails, the cursor has moved only as far as it will in any case.
bool PipeUnit::start(const Job& job) {
    const Operation& operation = *job.operation;
    if (queue_.front().cycle >= cursor_.cycle) cursor_.set(queue_.front());
    if (operation.opcode == isa::Opcode::Barrier) delay_until(cursor_, done());
    if (!await(job, cursor_)) return false;
    if (operation.opcode == isa::Opcode::Data) delay_start(operation, cursor_);
    if (gauge_) gauge_->leave(cursor_.cycle);
    queue_.pop(cursor_);
    if (queue_.free_places() == 1) scalar_.wake();
    if (operation.opcode == isa::Opcode::Data)
        replay_.path.begin(cursor_, activity(Activity::Kind::Work, operation));
    return true;
}

// Returns a later cycle if it must go on then.
[[gnu::noinline, gnu::flatten]] uint64_t PipeUnit::transfer(const Job& job, uint64_t now) {
    if (!flight_) {
        if (cursor_.cycle > now) return cursor_.cycle;
        uint64_t bytes = 0;
        for (const GmTransfer::Access& access : job.gm->accesses) bytes += access.region.bytes();
        flight_ = {real(cursor_.cycle), isa::divide_up(bytes, kChunkBytes), 0, bytes};
        details().share = 1 / real(flight_->chunks);
        details().latency = 0;
    }
    while (flight_->moved < flight_->chunks) {
        if (const auto cycle = static_cast<uint64_t>(flight_->cycle); cycle > now) return cycle;
        move_chunk(job);
    }
    return now;
}

void PipeUnit::move_chunk(const Job& job) {
    AccessDetails& chunk = details();
    const GmTransfer::Access& first = job.gm->accesses.front();
    const double begin = chunk.begin = flight_->cycle;
    chunk.first_chunk_of = flight_->moved == 0 ? job.gm.get() : nullptr;
    const uint64_t offset = flight_->moved++ * kChunkBytes;
    const double served = transport(bus_address(isa::Space::Gm, first.region.begin() + offset),
                                    std::min(kChunkBytes, flight_->bytes - offset), first.writes);

    const Lookup& lookup = chunk.lookup;
    const Costs::Memory& costs = replay_.costs.memory;
    const double streaming = job.operation->price.occupancy + real(lookup.partial_bursts) * costs.burst;
    // A core has only so many misses outstanding.
    const double miss = core_.agenda.kind == isa::CoreKind::Cube ? costs.cube_miss : costs.vector_miss;
    const double cycles = std::max(streaming, real(lookup.misses) * miss) * chunk.share;
    const double moved = std::max(served, begin + cycles);
    flight_->cycle = std::max(moved, use_memories(*job.operation, begin, cycles));
    replay_.l1_conflict_cycles += flight_->cycle - moved;
    if (!replay_.gm_gauge) return;
    replay_.gm_gauge->add(begin, flight_->cycle, real(lookup.bytes) * chunk.share);
    replay_.hbm_gauge->add(begin, flight_->cycle, real(lookup.hbm_bytes()) * chunk.share);
}

void PipeUnit::finish(Job& job) {
    const Price& price = job.operation->price;
    uint64_t occupancy = price.occupancy;
    uint64_t latency = 0;
    if (flight_) {
        occupancy = whole_cycles(flight_->cycle - real(cursor_.cycle));
        latency = details().latency;
        details().lookup.bytes = 0;
        flight_.reset();
        job.gm.reset();
    } else if (!job.operation->uses.empty()) {
        const double end = use_memories(*job.operation, real(cursor_.cycle), price.occupancy);
        occupancy = std::max(occupancy, static_cast<uint64_t>(end) - cursor_.cycle);
    }
    occupied_ += occupancy;
    retire(job, cursor_, std::max<uint64_t>(occupancy + price.drain, price.minimum) + latency);
    cursor_.cycle += occupancy;
}

}  // namespace aicsim::models
