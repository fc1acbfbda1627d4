#include "models/execution/system.hpp"

#include <numeric>

#include "isa/numbers/simd.hpp"
#include "models/execution/block.hpp"
#include "models/execution/runtime_actor.hpp"
#include "models/execution/stuck_polls.hpp"
#include "models/execution/task_queues.hpp"

namespace aicsim::models {
namespace {

// Steps in which the cores do nothing but poll, after which no write is coming.
constexpr uint64_t kFruitlessSteps = 1'000'000;

constexpr const char* kNeedsPeerDevice =
    "needs a peer device: it waits for a value in GM that no core of this launch writes";

}  // namespace

class System::Scheduler {
public:
    Scheduler(System& system, const Target& target, GlobalMemory& gm, const SystemOptions& options)
        : system_(system),
          policy_(options.policy != nullptr ? *options.policy : in_order_),
          run{target, gm, options, policy_.turn_length()},
          queues_(options.devices) {
        for (int device = 0; device < options.devices; ++device) devices_.emplace_back(target, run.observers);
        if (options.makes_up_values) run.uncomputed.make_up_values();
        run.uncomputed.take_floats_from(options.stand_ins);
        if (policy_.most_deferred() == 0) return;
        run.deferred = std::make_unique<DeferredEffects>(run, policy_);
        gm.keep_discarded();
    }

    TaskId submit(const Task& task, std::span<const TaskId> dependencies) {
        if (task.program == nullptr || task.blocks < 0 || task.device < 0 ||
            task.device >= run.options.devices)
            throw std::invalid_argument(
                "a task needs a program, a count of blocks and one of the system's devices");
        if (run.options.takes_one_task && tasks.size() > 0)
            throw std::invalid_argument("the system takes one task");
        const TaskId id = tasks.add(task, dependencies);
        run.may_poll |= task.program->may_poll();
        blocks_to_start += task.blocks;
        if (run.outcome.kind == Outcome::Kind::Finished) run.outcome.kind = Outcome::Kind::Running;
        return id;
    }

    void advance() {
        if (next_turn_ == turns_.size()) return begin_round();
        std::unique_ptr<Block>& block = blocks_[turns_[next_turn_++]];
        run.current_task = block->view().task;
        for (const auto& actor : block->actors()) actor->take_turn();
        if (block->ended()) end_block(block);
        run.current_task.reset();
    }

private:
    System& system_;
    SchedulePolicy in_order_;
    SchedulePolicy& policy_;

public:
    RunState run;
    TaskGraph tasks;
    int64_t blocks_to_start = 0;

private:
    void begin_round() {
        std::erase(blocks_, nullptr);
        if (!blocks_.empty()) watch_progress();
        let_runtimes_act();
        for (size_t device = 0; device < devices_.size() && run.running(); ++device)
            queues_[device].serve([this](TaskId id) { return place(id); });
        if (blocks_.empty() && !completing_.empty()) stop_unanswered({});
        if (blocks_.empty() && run.running()) run.outcome.kind = Outcome::Kind::Finished;
        turns_.resize(blocks_.size());
        std::iota(turns_.begin(), turns_.end(), 0);
        policy_.arrange_round(turns_);
        next_turn_ = 0;
    }

    // All that takes no core: tasks are submitted, begin and end.
    void let_runtimes_act() {
        try {
            for (bool has_moved = true; std::exchange(has_moved, false) && run.running();) {
                has_moved = std::erase_if(completing_, [this](TaskId id) { return complete(id); }) > 0;
                run.current_task.reset();
                if (run.options.source != nullptr) run.options.source->feed(system_);
                while (const std::optional<TaskId> id = tasks.take_ready()) has_moved |= !begin(*id);
            }
        } catch (const Stop& stop) {
            run.stop(stop.cause, stop.what(), 0);
        } catch (const isa::Unsupported& unsupported) {
            run.stop(StopCause::Unsupported, unsupported.what(), 0);
        }
        run.current_task.reset();
    }

    // False if it needs no core, and so has ended.
    bool begin(TaskId id) {
        TaskGraph::Node& node = tasks[id];
        run.current_task = id;
        RuntimeActor runtime(run, id, node);
        if (node.task.program->begin(runtime) && node.task.blocks > 0) {
            queues_[node.task.device].add(id, node.task.kind);
            return true;
        }
        blocks_to_start -= node.task.blocks;
        tasks.end(id);
        return false;
    }

    bool complete(TaskId id) {
        TaskGraph::Node& node = tasks[id];
        run.current_task = id;
        RuntimeActor runtime(run, id, node);
        if (!node.task.program->is_complete(runtime)) return false;
        tasks.end(id);
        run.observers.tell(&Observer::on_task_end, id);
        return true;
    }

    // False if it needs more cores than are free.
    bool place(TaskId id) {
        TaskGraph::Node& node = tasks[id];
        const Task& task = node.task;
        const int wanted = std::min(task.blocks - node.blocks_started, run.target.places(task.kind));
        const std::vector<Place> places = devices_[task.device].free_places(task.kind, wanted);
        if (places.empty() || (task.starts_together && std::ssize(places) < wanted)) return false;
        if (node.blocks_started == 0) run.observers.tell(&Observer::on_task_start, id, task);
        for (const Place& free : places) blocks_.push_back(start_block(id, node.blocks_started, free, false));
        return task.starts_together || node.blocks_started == task.blocks;
    }

    std::unique_ptr<Block> start_block(TaskId id, int number, Place place, bool follows_own_task) {
        TaskGraph::Node& node = tasks[id];
        --blocks_to_start;
        ++node.blocks_started;
        auto block = std::make_unique<Block>(run, devices_[node.task.device], id, node, number, place,
                                             follows_own_task);
        for (const auto& actor : block->actors()) run.observers.tell(&Observer::on_core_start, actor->view());
        return block;
    }

    void end_block(std::unique_ptr<Block>& block) {
        const TaskId id = block->view().task;
        TaskGraph::Node& node = tasks[id];
        const Task& task = node.task;
        const Place place = block->place();
        const int next =
            task.starts_together ? block->view().block + run.target.places(task.kind) : node.blocks_started;
        for (const auto& actor : block->actors()) {
            if (!run.options.takes_one_task) actor->pass_on(node.learned);
            run.observers.tell(&Observer::on_core_gone, actor->view());
            run.uncomputed.forget(actor->view());
            run.signal_writes.forget(actor->view().actor);
        }
        block.reset();
        ++run.steps;
        if (next < task.blocks) block = start_block(id, next, place, true);
        if (next + 1 == task.blocks) queues_[task.device].remove(id, task.kind);
        if (--node.blocks_left > 0) return;
        devices_[task.device].counters.forget(id);
        completing_.push_back(id);
        let_runtimes_act();
    }

    [[nodiscard]] std::vector<Actor*> actors() const {
        std::vector<Actor*> all;
        for (const auto& block : blocks_) {
            for (const auto& actor : block->actors()) all.push_back(actor.get());
        }
        return all;
    }

    void watch_progress() {
        if (std::exchange(steps_before_round_, run.steps) == run.steps) {
            if (!deepen_a_queue()) report_standstill();
        } else if (std::exchange(productive_before_round_, run.productive_steps) != run.productive_steps) {
            steps_at_last_product_ = run.steps;
        } else if (run.steps - steps_at_last_product_ > kFruitlessSteps &&
                   std::ranges::any_of(actors(), &Actor::spins)) {
            if (!deepen_a_queue()) report_standstill();
            steps_at_last_product_ = run.steps;
        }
    }

    // One at a time, so that the core whose queue was deepened last is the one that held up the others.
    bool deepen_a_queue() {
        const std::vector<Actor*> all = actors();
        const auto stalled = std::ranges::find_if(all, &Actor::can_deepen_queue);
        if (stalled == all.end()) return false;
        for (Actor* actor : all) {
            if (actor != *stalled) actor->forget_jam();
        }
        (*stalled)->deepen_queue();
        return true;
    }

    void report_standstill() {
        const std::vector<Actor*> all = actors();
        Standstill standstill(all);
        const bool is_unanswered = standstill.unanswered_poll(run) != nullptr;
        std::vector<BlockedPipe> blocked(standstill.blocked().begin(), standstill.blocked().end());
        // A task that hangs with no poll is the cause, and the polls of others wait for it.
        std::set<TaskId> polling;
        for (const BlockedPipe& pipe : blocked) {
            if (pipe.waiting->opcode == isa::Opcode::Poll) polling.insert(pipe.core->task);
        }
        const auto polls = [&](const BlockedPipe& pipe) { return polling.contains(pipe.core->task); };
        if (!std::ranges::all_of(blocked, polls)) {
            std::erase_if(blocked, polls);
        } else if (is_unanswered) {
            return stop_unanswered(blocked);
        }
        run.outcome.kind = Outcome::Kind::Standstill;
        run.observers.tell(&Observer::on_standstill, std::span<const BlockedPipe>(blocked));
    }

    void stop_unanswered(std::span<const BlockedPipe> blocked) {
        if (!run.running()) return;
        auto& waits = run.outcome.unanswered;
        for (const BlockedPipe& pipe : blocked) {
            if (pipe.waiting->opcode == isa::Opcode::Poll && pipe.writer == ActorId::None)
                waits.emplace_back(pipe.core->task, pipe.waiting->site);
        }
        for (const TaskId id : completing_) waits.emplace_back(id, 0);
        run.current_task = waits.front().first;
        run.stop(StopCause::NeedsPeer, kNeedsPeerDevice, waits.front().second);
        run.current_task.reset();
    }

    std::deque<Device> devices_;
    std::vector<TaskQueues> queues_;              // by device
    std::vector<TaskId> completing_;              // whose blocks have ended
    std::vector<std::unique_ptr<Block>> blocks_;  // null from a block's end to that of the round
    std::vector<size_t> turns_;
    size_t next_turn_ = 0;
    uint64_t steps_before_round_ = 0;
    uint64_t productive_before_round_ = 0;
    uint64_t steps_at_last_product_ = 0;
};

System::System(const Target& target, GlobalMemory& gm, const SystemOptions& options)
    : scheduler_(std::make_unique<Scheduler>(*this, target, gm, options)) {}

System::~System() {
    isa::simd::publish_copies();
}

void System::add_observer(Observer& observer) {
    scheduler_->run.observers.add(observer);
}

TaskId System::submit(const Task& task, std::span<const TaskId> dependencies) {
    return scheduler_->submit(task, dependencies);
}

bool System::advance() {
    RunState& run = scheduler_->run;
    if (run.running()) scheduler_->advance();
    if (!run.running() && run.deferred) run.deferred->settle_all();
    return run.running();
}

void System::run() {
    while (advance()) {
    }
}

const Outcome& System::outcome() const {
    return scheduler_->run.outcome;
}

const SystemOptions& System::options() const {
    return scheduler_->run.options;
}

const Task& System::task(TaskId id) const {
    return scheduler_->tasks[id].task;
}

std::span<const TaskId> System::dependencies(TaskId id) const {
    return scheduler_->tasks[id].dependencies;
}

size_t System::task_count() const {
    return scheduler_->tasks.size();
}

bool System::has_ended(TaskId id) const {
    return scheduler_->tasks[id].has_ended;
}

TaskId System::task_of(ActorId actor) const {
    return scheduler_->tasks.task_of(actor);
}

std::optional<TaskId> System::current_task() const {
    return scheduler_->run.current_task;
}

isa::SiteId System::first_made_up_value() const {
    return scheduler_->run.uncomputed.first_made_up();
}

bool System::has_blocks_to_start() const {
    return scheduler_->blocks_to_start > 0;
}

namespace running_core {

uint64_t call(const char* name, std::span<const abi::Operand> operands, isa::SiteId site) {
    return Actor::current()->call({name, operands, site});
}

void access(const ScalarAccess& access) {
    Actor::current()->access(access);
}

void stop(StopCause cause, std::string reason, isa::SiteId site) {
    Actor::current()->stop(cause, std::move(reason), site);
}

}  // namespace running_core

}  // namespace aicsim::models
