#include "models/timing/recorder.hpp"

#include "models/execution/flags.hpp"

namespace aicsim::models {

using isa::kCacheLineBytes;
using isa::Opcode;

namespace {

struct KeptOperation : Attachment {
    explicit KeptOperation(boost::intrusive_ptr<Operation> priced) : operation(std::move(priced)) {}

    boost::intrusive_ptr<Operation> operation;
};

void add_use(const isa::Access& access, Operation& operation) {
    const isa::Region& region = access.region;
    const auto end = static_cast<uint32_t>(region.end());
    auto use = std::ranges::find(operation.uses, region.space(), &Operation::Use::space);
    if (use == operation.uses.end())
        use = operation.uses.insert(
            use, {region.space(), access.writes(), static_cast<uint32_t>(region.begin()), end, 0});
    if (access.role != isa::Access::Role::HiddenScratch) use->extent = std::max(use->extent, end);
}

void add_transfer(const isa::Instruction& instruction, Job& job) {
    job.gm = new GmTransfer;
    for (const isa::Access& access : instruction.accesses) {
        if (access.region.space() == isa::Space::Gm && !access.region.empty())
            job.gm->accesses.emplace_back(access.region, access.writes());
    }
}

// For a flag that an earlier task left set, which in time may have run on another core.
[[gnu::noinline]] void drop_wait(Job& job) {
    const boost::intrusive_ptr<Operation> wait = std::exchange(job.operation, new Operation);
    job.operation->mnemonic = wait->mnemonic;
    job.operation->site = wait->site;
    job.operation->opcode = Opcode::DataBarrier;
}

[[gnu::noinline]] void add_signals(const Step& step, Job& job) {
    job.signals = std::make_unique<Job::Signals>();
    for (const SignalPtr& signal : step.awaited)
        job.signals->awaited.push_back(std::static_pointer_cast<TimedSignal>(signal->attachment));
    if (step.raised == nullptr) return;
    job.signals->raised = std::make_shared<TimedSignal>(step.core.actor, step.instruction.pipe);
    step.raised->attachment = job.signals->raised;
}

}  // namespace

Backlog::Backlog(const CoreView& core, uint64_t cache_lines)
    : actor(core.actor),
      task(core.task),
      follows_own_task(core.follows_own_task),
      place(core.twin != ActorId::None ? 2 * core.block + core.subblock : core.block),
      scalar_cache(cache_lines, false) {}

Recorder::Recorder(System& system, const Chip& chip)
    : system_(system),
      chip_(chip),
      sync_issue_cycles_(issue_cycles(*chip.costs, {.opcode = Opcode::SetFlag})) {
    system.add_observer(*this);
}

CoreAgenda& Recorder::agenda(int device, isa::CoreKind kind, int physical) {
    return agendas_.try_emplace({device, kind, physical}, CoreAgenda{.kind = kind}).first->second;
}

[[gnu::noinline]] bool Recorder::advance() {
    if (system_.outcome().kind != Outcome::Kind::Running) return false;
    // The turn that ends the run may still bring steps.
    system_.advance();
    return true;
}

const Issue* Recorder::next_issue(Backlog& backlog) {
    while (backlog.issues.empty()) {
        if (backlog.ended || !advance()) return nullptr;
    }
    return &backlog.issues.front();
}

Job* Recorder::next_job(TokenQueue<Job>& jobs) {
    while (jobs.empty()) {
        if (!advance()) return nullptr;
    }
    return &jobs.front();
}

Backlog* Recorder::next_backlog(CoreAgenda& agenda) {
    while (agenda.backlogs.empty()) {
        if (!system_.options().takes_one_task || !system_.has_blocks_to_start() || !advance()) return nullptr;
    }
    return &agenda.backlogs.front();
}

std::list<Backlog> Recorder::take_block(TaskId task, int block) {
    while (!unplaced_.contains({task, block})) {
        if (system_.has_ended(task) || !advance()) return {};
    }
    return std::move(unplaced_.extract({task, block}).mapped());
}

std::span<const std::shared_ptr<TimedSignal>> Recorder::signals_awaited_by(TaskId task) const {
    const auto found = awaited_.find(task);
    if (found == awaited_.end()) return {};
    return found->second;
}

void Recorder::on_task_awaits(TaskId id, const Signal& signal) {
    awaited_[id].push_back(std::static_pointer_cast<TimedSignal>(signal.attachment));
}

void Recorder::on_core_start(const CoreView& core) {
    CoreAgenda* own =
        system_.options().takes_one_task ? &agenda(core.device, core.kind, core.physical) : nullptr;
    if (own != nullptr) own->name = core.name;
    std::list<Backlog>& backlogs = own != nullptr ? own->backlogs : unplaced_[{core.task, core.block}];
    open_backlogs_[core.actor] =
        &backlogs.emplace_back(core, chip_.costs->scalar.cache_bytes / kCacheLineBytes);
}

Backlog& Recorder::backlog_of(const CoreView& core) {
    if (last_backlog_ == nullptr || last_backlog_->actor != core.actor) [[unlikely]]
        last_backlog_ = open_backlogs_.at(core.actor);
    return *last_backlog_;
}

[[gnu::flatten]] void Recorder::on_issue(const CoreView& core, const isa::Instruction& instruction) {
    Backlog& backlog = backlog_of(core);
    backlog.issues.push(
        {instruction.site,
         instruction.opcode == Opcode::Data ? issue_cycles(*chip_.costs, instruction) : sync_issue_cycles_,
         instruction.pipe, backlog.doublings[isa::index_of(instruction.pipe)]});
}

void Recorder::on_queue_deepened(const CoreView& core, isa::Pipe pipe) {
    ++backlog_of(core).doublings[isa::index_of(pipe)];
}

[[gnu::flatten]] void Recorder::on_step(const Step& step) {
    const isa::Instruction& instruction = step.instruction;
    Backlog& backlog = backlog_of(step.core);
    Job& job = backlog.jobs[isa::index_of(instruction.pipe)].extend();
    job.serial = ++steps_;
    const auto* kept =
        step.memo != nullptr && !step.skipped ? step.memo->find<KeptOperation>(Memo::kRecorder) : nullptr;
    if (kept == nullptr) {
        job.operation = operation_of(step, backlog);
    } else if (job.operation != kept->operation) {
        job.operation = kept->operation;
    }
    if (instruction.opcode == Opcode::WaitFlag && step.awaited.front()->actor != step.core.actor) [[unlikely]]
        drop_wait(job);
    if (instruction.opcode == Opcode::SetFlag || instruction.opcode == Opcode::WaitFlag) return;
    load_.add(job.operation->load);
    if (job.operation->reaches_gm) add_transfer(instruction, job);
    if (step.raised != nullptr || !step.awaited.empty()) add_signals(step, job);
}

[[gnu::noinline]] boost::intrusive_ptr<Operation> Recorder::operation_of(const Step& step, Backlog& backlog) {
    const isa::Instruction& instruction = step.instruction;
    boost::intrusive_ptr<Operation> operation = new Operation;
    operation->mnemonic = instruction.mnemonic;
    operation->site = instruction.site;
    operation->opcode = instruction.opcode;
    operation->peer = instruction.peer;
    operation->flag = static_cast<uint16_t>(flag_of(instruction));
    operation->hidden = instruction.hidden;
    operation->by_unit_flags = instruction.unit_flag != isa::UnitFlag::Off;
    if (step.skipped) return operation;

    operation->price = price_of(*chip_.costs, instruction, operation->load);
    if (instruction.opcode == Opcode::Data || instruction.opcode == Opcode::FlushLine ||
        instruction.opcode == Opcode::FlushCache)
        specimens_.add(instruction);
    for (const isa::Access& access : instruction.accesses) {
        if (access.region.empty()) continue;
        if (access.region.space() != isa::Space::Gm) {
            add_use(access, *operation);
        } else if (instruction.pipe != isa::Pipe::S) {
            operation->reaches_gm = true;
        }
    }
    if (instruction.pipe == isa::Pipe::S) {
        use_scalar_cache(instruction, backlog, operation->price);
    } else if (step.memo != nullptr) {
        step.memo->keep(Memo::kRecorder, KeptOperation(operation));
    }
    return operation;
}

void Recorder::use_scalar_cache(const isa::Instruction& instruction, Backlog& backlog, Price& price) {
    for (const isa::Access& access : instruction.accesses) {
        const isa::Region& region = access.region;
        if (region.empty() || region.space() != isa::Space::Gm) continue;
        for (uint64_t line = region.begin() / kCacheLineBytes; line * kCacheLineBytes < region.end();
             ++line) {
            if (access.cached && backlog.scalar_cache.access(line, false).missed_lines == 0) continue;
            const uint32_t miss = whole_cycles(chip_.costs->scalar.cache_miss);
            price.occupancy += miss;
            specimens_.scalar_miss_cycles += miss;
        }
        specimens_.scalar_cycles += price.occupancy;
    }
    if (instruction.opcode == Opcode::FlushLine)
        backlog.scalar_cache.drop(instruction.address / kCacheLineBytes);
    if (instruction.opcode == Opcode::FlushCache) backlog.scalar_cache.drop_all();
}

void Recorder::on_core_end(const CoreView& core, const Clock& /*at_return*/) {
    backlog_of(core).ended = true;
    open_backlogs_.erase(core.actor);
    last_backlog_ = nullptr;
}

}  // namespace aicsim::models
