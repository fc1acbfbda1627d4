#include "models/timing/scalar_unit.hpp"

#include "models/timing/dispatcher.hpp"
#include "models/timing/shared_memory.hpp"

namespace aicsim::models {
namespace {

using isa::Pipe;

// How far S may run ahead of the clock. Further, and the other cores' steps would pile up in the recorder.
constexpr uint64_t kQuantum = 16384;

PackedActivity launching() {
    return {0, Activity::Kind::Launch, isa::CoreKind::Vector, Pipe::S, {}};
}

int clusters_of(const Task& task, const Target& target) {
    const int places = std::min(task.blocks, target.places(task.kind));
    return task.kind == isa::LaunchKind::Vector ? isa::divide_up(places, 2) : places;
}

int cores_of_a_cluster(isa::LaunchKind kind) {
    return kind == isa::LaunchKind::Vector ? 2 : isa::cores_per_block(kind);
}

}  // namespace

[[gnu::flatten]] Unit::Next ScalarUnit::proceed(uint64_t now) {
    while (cursor_.cycle <= now + kQuantum) {
        // Cores share the way by which further blocks start.
        if (!in_block_ && cursor_.cycle > now && starts_take_turns()) break;
        if (!in_block_ && !enter_block()) return kWhenWoken;
        const Issue* next = replay_.recorder.next_issue(backlog());
        if (next == nullptr) {
            if (!leave_block()) return kWhenWoken;
            continue;
        }
        if (!(next->pipe == Pipe::S ? execute() : issue(*next))) return kWhenWoken;
        backlog().issues.drop();
    }
    return cursor_.cycle;
}

[[gnu::noinline]] bool ScalarUnit::enter_block() {
    const Backlog* next = core_.backlog = replay_.recorder.next_backlog(core_.agenda);
    if (next == nullptr) return false;
    const Costs::Launch& costs = replay_.costs.launch;
    double cycles = costs.block_switch;
    for (const auto& flag : core_.flags) {
        if (flag) flag->sets.clear();
    }
    cursor_.cycle = std::max(cursor_.cycle, next->dispatched_at);
    const Task& task = replay_.recorder.system().task(next->task);
    if (next->follows_own_task) {
        const double asked = real(cursor_.cycle);
        const double turn = costs.block_interval / cores_of_a_cluster(task.kind);
        cycles = std::max(cycles, replay_.block_starts[task.device].serve(asked, turn) - asked);
    } else {
        // Between tasks it is the dispatcher that knows why.
        cursor_.path.reset();
        cycles = costs.first_cycle(clusters_of(task, replay_.chip.target), next->place);
    }
    replay_.path.begin(cursor_, launching());
    cursor_.cycle += whole_cycles(cycles);
    return in_block_ = true;
}

bool ScalarUnit::issue(const Issue& issue) {
    PipeUnit& pipe = *pipes_[isa::index_of(issue.pipe)];
    const Moment* place = pipe.free_place(issue.doublings);
    if (place == nullptr) return false;
    if (place->cycle > cursor_.cycle) {
        stall({issue.site, 0, Stall::Cause::FullQueue, core_.agenda.kind, Pipe::S, issue.pipe}, cursor_.cycle,
              place->cycle);
        cursor_.set(*place);
    }
    replay_.path.begin(cursor_, {0, Activity::Kind::Issue, core_.agenda.kind, Pipe::S, {}});
    // The pipe can start on the first of several machine instructions while S issues the others.
    pipe.accept(cursor_, std::min(issue.cycles, replay_.issue_cycles));
    cursor_.cycle += issue.cycles;
    time_.issuing += issue.cycles;
    occupied_ += issue.cycles;
    return true;
}

[[gnu::noinline, gnu::flatten]] bool ScalarUnit::execute() {
    TokenQueue<Job>& jobs = backlog().jobs[isa::index_of(Pipe::S)];
    Job* job = replay_.recorder.next_job(jobs);
    if (job == nullptr) return false;
    const Operation& operation = *job->operation;
    Moment start = cursor_;
    Pipe last = Pipe::S;
    if (operation.opcode == isa::Opcode::BarrierAll && !drain(start, last, false)) return false;
    const uint64_t drained = start.cycle;
    if (!await(*job, start)) return false;
    stall({operation.site, 0, Stall::Cause::Barrier, core_.agenda.kind, Pipe::S, last}, cursor_.cycle,
          drained);
    const auto kind = operation.opcode == isa::Opcode::Data ? Activity::Kind::Work : Activity::Kind::Sync;
    const auto delay =
        operation.opcode == isa::Opcode::BarrierAll ? Activity::Delay::BarrierAll : Activity::Delay::Other;
    replay_.path.begin(start, activity(kind, operation, delay));
    const Price& price = operation.price;
    const double end = use_memories(operation, static_cast<double>(start.cycle), price.occupancy);
    const uint64_t occupancy = std::max<uint64_t>(price.occupancy, static_cast<uint64_t>(end) - start.cycle);
    occupied_ += occupancy;
    retire(*job, start, std::max<uint64_t>(occupancy + price.drain, price.minimum));
    jobs.drop();
    cursor_.set(done());
    return true;
}

[[gnu::noinline]] bool ScalarUnit::leave_block() {
    Pipe last = Pipe::S;
    Moment drained = cursor_;
    if (!backlog().ended || !drain(drained, last, true)) return false;
    cursor_ = drained;
    if (replay_.dispatcher != nullptr) replay_.dispatcher->release(core_.agenda, cursor_.cycle);
    core_.agenda.backlogs.pop_front();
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

Moment ScalarUnit::end() const {
    Moment end = cursor_;
    for (const PipeUnit* pipe : pipes_) {
        if (pipe != nullptr) delay_until(end, pipe->done());
    }
    return end;
}

}  // namespace aicsim::models
