#include "models/execution/system.hpp"

#include <numeric>

#include "isa/numbers/simd.hpp"
#include "models/execution/block.hpp"
#include "models/execution/stuck_polls.hpp"

namespace aicsim::models {
namespace {

// Steps in which the cores do nothing but poll, after which no write is coming.
constexpr uint64_t kFruitlessSteps = 1'000'000;

constexpr const char* kNeedsPeerDevice =
    "needs a peer device: it waits for a value in GM that no core of this launch writes";

}  // namespace

class System::Scheduler {
public:
    Scheduler(const Target& target, GlobalMemory& gm, const SystemOptions& options)
        : policy_(options.policy != nullptr ? *options.policy : in_order_),
          run{target, gm, options, policy_.turn_length()} {
        for (int device = 0; device < options.devices; ++device) devices_.emplace_back(target, run.observers);
    }

    TaskId submit(const Task& task, std::span<const TaskId> dependencies) {
        if (task.program == nullptr || task.blocks < 1 || task.device < 0 ||
            task.device >= run.options.devices)
            throw std::invalid_argument("a task needs a program, a block and one of the system's devices");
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
        for (const auto& actor : block->actors()) actor->take_turn();
        if (block->ended()) end_block(block);
    }

private:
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
        if (run.running()) start_ready_tasks();
        if (blocks_.empty() && run.running()) run.outcome.kind = Outcome::Kind::Finished;
        turns_.resize(blocks_.size());
        std::iota(turns_.begin(), turns_.end(), 0);
        policy_.arrange_round(turns_);
        next_turn_ = 0;
    }

    void start_ready_tasks() {
        // Once a task of some kind finds no room, later ones of that kind queue behind it.
        std::set<std::pair<int, isa::LaunchKind>> full;
        const size_t kinds = devices_.size() * (isa::index_of(isa::LaunchKind::Mixed) + 1);
        for (auto next = tasks.ready().begin(); next != tasks.ready().end() && full.size() < kinds;) {
            const TaskId id = *next++;
            const Task& task = tasks[id].task;
            if (full.contains({task.device, task.kind})) continue;
            const std::vector<Place> places = devices_[task.device].free_places(
                task.kind, std::min(task.blocks, run.target.places(task.kind)));
            if (places.empty()) {
                full.insert({task.device, task.kind});
                continue;
            }
            tasks.start(id);
            run.observers.tell(&Observer::on_task_start, id, task);
            for (size_t i = 0; i < places.size(); ++i)
                blocks_.push_back(start_block(id, static_cast<int>(i), places[i]));
        }
    }

    std::unique_ptr<Block> start_block(TaskId id, int number, Place place) {
        --blocks_to_start;
        auto block =
            std::make_unique<Block>(run, devices_[tasks[id].task.device], id, tasks[id], number, place);
        for (const auto& actor : block->actors()) run.observers.tell(&Observer::on_core_start, actor->view());
        return block;
    }

    void end_block(std::unique_ptr<Block>& block) {
        const TaskId id = block->view().task;
        const Task& task = tasks[id].task;
        const Place place = block->place();
        const int next = block->view().block + run.target.places(task.kind);
        for (const auto& actor : block->actors()) {
            run.observers.tell(&Observer::on_core_gone, actor->view());
            run.uncomputed.forget(actor->view());
            run.signal_writes.forget(actor->view().actor);
        }
        block.reset();
        ++run.steps;
        if (next < task.blocks) block = start_block(id, next, place);
        if (!tasks.end_block(id)) return;
        devices_[task.device].counters.forget(id);
        run.observers.tell(&Observer::on_task_end, id);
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
        if (const BlockedPipe* poll = standstill.unanswered_poll(run))
            return run.stop(StopCause::NeedsPeer, kNeedsPeerDevice, poll->waiting->site);
        run.outcome.kind = Outcome::Kind::Standstill;
        run.observers.tell(&Observer::on_standstill, standstill.blocked());
    }

    std::deque<Device> devices_;
    std::vector<std::unique_ptr<Block>> blocks_;  // null from a block's end to that of the round
    std::vector<size_t> turns_;
    size_t next_turn_ = 0;
    uint64_t steps_before_round_ = 0;
    uint64_t productive_before_round_ = 0;
    uint64_t steps_at_last_product_ = 0;
};

System::System(const Target& target, GlobalMemory& gm, const SystemOptions& options)
    : scheduler_(std::make_unique<Scheduler>(target, gm, options)) {}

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
    if (scheduler_->run.running()) scheduler_->advance();
    return scheduler_->run.running();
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
