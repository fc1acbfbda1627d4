#include "models/timing/recorder.hpp"

namespace aicsim::models {

using isa::CoreKind;
using isa::kCacheLineBytes;
using isa::LaunchKind;
using isa::Opcode;

namespace {

void add_transfer(const Step& step, Job& job) {
    for (const isa::Access& access : step.instruction.accesses) {
        if (access.region.space() != isa::Space::Gm || access.region.empty()) continue;
        if (!job.gm) job.gm = new GmTransfer(step.core.kind);
        job.gm->accesses.emplace_back(access.region, access.writes());
    }
}

}  // namespace

Recorder::Recorder(Machine& machine, const Chip& chip) : machine_(machine), chip_(chip) {
    machine.add_observer(*this);
}

[[gnu::noinline]] bool Recorder::advance() {
    if (!running_) return false;
    // The turn that ends the run may still bring steps.
    running_ = machine_.advance();
    return true;
}

const Issue* Recorder::next_issue(Stream& stream) {
    while (stream.issues.empty()) {
        if (stream.ended || !advance()) return nullptr;
    }
    return &stream.issues.front();
}

Job* Recorder::next_job(TokenQueue<Job>& jobs) {
    while (jobs.empty()) {
        if (!advance()) return nullptr;
    }
    return &jobs.front();
}

Stream* Recorder::next_stream(Seat& seat) {
    while (seat.streams.empty()) {
        if (unstarted_ <= 0 || !advance()) return nullptr;
    }
    return &seat.streams.front();
}

void Recorder::run_out() {
    while (advance()) {
    }
}

std::deque<Seat>& Recorder::seats() {
    while (seats_.empty() && advance()) {
    }
    return seats_;
}

void Recorder::lay_out_seats(const isa::CoreInfo& core) {
    const int64_t blocks = core.blocks;
    const int64_t cubes = core.launch == LaunchKind::Vector ? 0 : blocks;
    const int64_t vectors = core.launch == LaunchKind::Vector  ? blocks
                            : core.launch == LaunchKind::Mixed ? 2 * blocks
                                                               : 0;
    const int64_t clusters = chip_.target.clusters;
    unstarted_ = cubes + vectors;
    for (int i = 0; i < std::min(cubes, clusters); ++i)
        seats_.push_back({.kind = CoreKind::Cube, .place = i});
    cube_seats_ = seats_.size();
    for (int i = 0; i < std::min(vectors, 2 * clusters); ++i)
        seats_.push_back({.kind = CoreKind::Vector, .place = i});
}

void Recorder::on_core_start(const CoreView& core) {
    if (seats_.empty()) lay_out_seats(core);
    Seat& seat =
        seats_.at((core.kind == CoreKind::Cube ? 0 : cube_seats_) + static_cast<size_t>(core.physical));
    seat.name = core.name;
    const uint64_t cache_lines = chip_.costs->scalar.cache_bytes / kCacheLineBytes;
    open_streams_[core.index] = &seat.streams.emplace_back(core.index, cache_lines);
    --unstarted_;
}

Stream& Recorder::stream_of(const CoreView& core) {
    if (last_stream_ == nullptr || last_stream_->index != core.index) [[unlikely]]
        last_stream_ = open_streams_.at(core.index);
    return *last_stream_;
}

[[gnu::flatten]] void Recorder::on_issue(const CoreView& core, const isa::Instruction& instruction) {
    stream_of(core).issues.push(
        {instruction.site, issue_cycles(*chip_.costs, instruction), instruction.pipe});
}

IssueShortcut Recorder::issue_shortcut(const CoreView& core, const isa::Instruction& instruction) {
    return [&issues = stream_of(core).issues, cycles = issue_cycles(*chip_.costs, instruction)](
               const CoreView& /*core*/, const isa::Instruction& repeat) {
        issues.push({repeat.site, cycles, repeat.pipe});
    };
}

[[gnu::flatten]] void Recorder::on_step(const Step& step) {
    const isa::Instruction& instruction = step.instruction;
    Stream& stream = stream_of(step.core);
    Job& job = add_job(stream.jobs[isa::index_of(instruction.pipe)], task_of(step, demand_), step);
    if (!step.skipped && instruction.pipe == isa::Pipe::S) add_cache_misses(instruction, stream, job);
    if (!step.skipped && instruction.pipe != isa::Pipe::S) add_transfer(step, job);
    if (instruction.opcode == Opcode::FlushLine)
        stream.scalar_cache.drop(instruction.address / kCacheLineBytes);
    if (instruction.opcode == Opcode::FlushCache) stream.scalar_cache.drop_all();
}

StepShortcut Recorder::step_shortcut(const Step& step) {
    if (step.instruction.pipe == isa::Pipe::S) return Observer::step_shortcut(step);
    TokenQueue<Job>& jobs = stream_of(step.core).jobs[isa::index_of(step.instruction.pipe)];
    Demand demand;
    const Task task = task_of(step, demand);
    if (step.instruction.opcode != Opcode::Data)
        return [ this, &jobs, task ](const Step& repeat) __attribute__((flatten)) {
            add_job(jobs, task, repeat);
        };
    const Load& load = demand;
    const bool reaches_gm = step.instruction.reaches_gm();
    return [ this, &jobs, task, load, reaches_gm ](const Step& repeat) __attribute__((flatten)) {
        demand_.add(load);
        Job& job = add_job(jobs, task, repeat);
        if (reaches_gm) add_transfer(repeat, job);
    };
}

Task Recorder::task_of(const Step& step, Demand& demand) const {
    const isa::Instruction& instruction = step.instruction;
    Task task{.mnemonic = instruction.mnemonic,
              .site = instruction.site,
              .opcode = instruction.opcode,
              .hidden = instruction.hidden,
              .by_unit_flags = instruction.unit_flag != isa::UnitFlag::Off};
    if (step.skipped) return task;
    task.price = price_of(*chip_.costs, instruction, demand);
    for (const isa::Access& access : instruction.accesses) {
        const isa::Region& region = access.region;
        if (region.empty() || region.space() == isa::Space::Gm) continue;
        uint64_t& extent = demand.extent[isa::index_of(region.space())];
        if (access.role != isa::Access::Role::HiddenScratch) extent = std::max(extent, region.end());
        if (region.space() == isa::Space::L1 && !task.l1_bank) task.l1_bank = l1_bank_of(region);
    }
    return task;
}

Job& Recorder::add_job(TokenQueue<Job>& jobs, const Task& task, const Step& step) {
    Job& job = jobs.extend();
    static_cast<Task&>(job) = task;
    job.serial = ++steps_;
    for (const SignalPtr& signal : step.awaited) {
        if (signal->time.expected) job.awaited.push_back(signal);
    }
    if (step.raised) {
        job.raised = step.raised;
        job.raised->time.expected = true;
    }
    return job;
}

// Each half of L1 is a bank. A region that reaches into both counts for the one that has its middle.
uint8_t Recorder::l1_bank_of(const isa::Region& region) const {
    return region.begin() + region.end() > chip_.target.capacity[isa::index_of(isa::Space::L1)] ? 1 : 0;
}

void Recorder::add_cache_misses(const isa::Instruction& instruction, Stream& stream, Job& job) const {
    for (const isa::Access& access : instruction.accesses) {
        const isa::Region& region = access.region;
        if (region.empty() || region.space() != isa::Space::Gm) continue;
        for (uint64_t line = region.begin() / kCacheLineBytes; line * kCacheLineBytes < region.end();
             ++line) {
            if (access.cached && stream.scalar_cache.access(line, false).missed_lines == 0) continue;
            job.price.occupancy += whole_cycles(chip_.costs->scalar.cache_miss);
        }
    }
}

void Recorder::on_core_end(const CoreView& core, const Clock& /*at_return*/) {
    stream_of(core).ended = true;
    open_streams_.erase(core.index);
    last_stream_ = nullptr;
}

}  // namespace aicsim::models
