#include "models/timing/scalar_unit.hpp"

namespace aicsim::models {
namespace {

using isa::Pipe;

// How far S may run ahead of the clock. Further, and the other cores' steps would pile up in the recorder.
constexpr uint64_t kQuantum = 16384;

PackedActivity launching() {
    return {0, Activity::Kind::Launch, isa::CoreKind::Vector, Pipe::S, {}};
}

}  // namespace

ScalarUnit::ScalarUnit(Replay& replay, Seat& seat, uint64_t first_cycle) : Unit(replay, seat, Pipe::S) {
    replay.path.begin(cursor_, launching());
    cursor_.cycle = first_cycle;
}

[[gnu::flatten]] Unit::Next ScalarUnit::proceed(uint64_t now) {
    while (cursor_.cycle <= now + kQuantum) {
        if (!in_block_) {
            if (replay_.recorder.next_stream(seat_) == nullptr) return kWhenWoken;
            if (std::exchange(has_run_, true)) {
                replay_.path.begin(cursor_, launching());
                cursor_.cycle += whole_cycles(replay_.costs.launch.block_switch);
            }
            in_block_ = true;
        }
        const Issue* next = replay_.recorder.next_issue(stream());
        if (next == nullptr) {
            if (!leave_block()) return kWhenWoken;
            continue;
        }
        if (!(next->pipe == Pipe::S ? execute() : issue(*next))) return kWhenWoken;
        stream().issues.drop();
    }
    return cursor_.cycle;
}

bool ScalarUnit::issue(const Issue& issue) {
    PipeUnit& pipe = *pipes_[isa::index_of(issue.pipe)];
    const Moment* place = pipe.free_place();
    if (place == nullptr) return false;
    if (place->cycle > cursor_.cycle) {
        stall({issue.site, 0, Stall::Cause::FullQueue, seat_.kind, Pipe::S, issue.pipe}, cursor_.cycle,
              place->cycle);
        cursor_.set(*place);
    }
    replay_.path.begin(cursor_, {0, Activity::Kind::Issue, seat_.kind, Pipe::S, {}});
    // The pipe can start on the first of several machine instructions while S issues the others.
    pipe.accept(cursor_, std::min(issue.cycles, replay_.issue_cycles));
    cursor_.cycle += issue.cycles;
    time_.issuing += issue.cycles;
    occupied_ += issue.cycles;
    return true;
}

[[gnu::noinline, gnu::flatten]] bool ScalarUnit::execute() {
    TokenQueue<Job>& jobs = stream().jobs[isa::index_of(Pipe::S)];
    Job* job = replay_.recorder.next_job(jobs);
    if (job == nullptr) return false;
    Moment start = cursor_;
    Pipe last = Pipe::S;
    if (job->opcode == isa::Opcode::BarrierAll && !drain(start, last, false)) return false;
    const uint64_t drained = start.cycle;
    if (!await_signals(*job, start)) return false;
    stall({job->site, 0, Stall::Cause::Barrier, seat_.kind, Pipe::S, last}, cursor_.cycle, drained);
    const auto kind = job->opcode == isa::Opcode::Data ? Activity::Kind::Work : Activity::Kind::Sync;
    replay_.path.begin(start, activity(kind, *job));
    occupied_ += job->price.occupancy;
    retire(*job, start, std::max(job->price.occupancy + job->price.drain, job->price.minimum));
    jobs.drop();
    cursor_.set(done());
    return true;
}

[[gnu::noinline]] bool ScalarUnit::leave_block() {
    Pipe last = Pipe::S;
    Moment drained = cursor_;
    if (!stream().ended || !drain(drained, last, true)) return false;
    cursor_ = drained;
    seat_.streams.pop_front();
    in_block_ = false;
    return true;
}

bool ScalarUnit::drain(Moment& moment, Pipe& last, bool with_dma) const {
    for (const PipeUnit* pipe : pipes_) {
        if (pipe == nullptr || (pipe->pipe() == Pipe::Dma && !with_dma)) continue;
        if (!pipe->is_idle()) return false;
        if (pipe->done().cycle > moment.cycle) {
            moment = pipe->done();
            last = pipe->pipe();
        }
    }
    return true;
}

std::optional<ScalarUnit::Jam> ScalarUnit::jam() const {
    if (!in_block_ || stream().issues.empty()) return std::nullopt;
    const Issue& next = stream().issues.front();
    if (next.pipe == Pipe::S) return std::nullopt;
    const TokenQueue<Job>& own = stream().jobs[isa::index_of(Pipe::S)];
    uint64_t earliest = own.empty() ? UINT64_MAX : own.front().serial;
    for (const PipeUnit* pipe : pipes_) {
        if (pipe != nullptr) earliest = std::min(earliest, pipe->starved_of().value_or(UINT64_MAX));
    }
    if (earliest == UINT64_MAX) return std::nullopt;
    return Jam{earliest, next.site, pipes_[isa::index_of(next.pipe)]};
}

Moment ScalarUnit::end() const {
    Moment end = cursor_;
    for (const PipeUnit* pipe : pipes_) {
        if (pipe != nullptr) delay_until(end, pipe->done());
    }
    return end;
}

}  // namespace aicsim::models
