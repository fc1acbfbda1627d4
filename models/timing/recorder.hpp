// Turns the executor's steps into priced jobs, and runs the executor no further ahead than the replay needs.
#pragma once

#include <deque>
#include <list>
#include <unordered_map>

#include "models/chip.hpp"
#include "models/execution/system.hpp"
#include "models/execution/token_queue.hpp"
#include "models/timing/certainty.hpp"
#include "models/timing/job.hpp"
#include "models/timing/line_cache.hpp"

namespace aicsim::models {

struct Issue {
    isa::SiteId site;
    uint32_t cycles;
    isa::Pipe pipe;
    uint8_t doublings;  // that the pipe's queue has had
};

// What is yet to be replayed of one actor.
struct Backlog {
    Backlog(const CoreView& core, uint64_t cache_lines);

    ActorId actor;
    TaskId task;
    bool follows_own_task;
    int place;  // among the task's cores of its kind
    uint64_t dispatched_at = 0;
    bool ended = false;
    TokenQueue<Issue> issues;
    std::array<TokenQueue<Job>, isa::kPipeCount> jobs;
    std::array<uint8_t, isa::kPipeCount> doublings{};
    LineCache scalar_cache;
};

// The actors that take turns on one physical core.
struct CoreAgenda {
    std::string name;  // empty until the first has come
    isa::CoreKind kind = isa::CoreKind::Vector;
    std::list<Backlog> backlogs;
};

class Recorder : public Observer {
public:
    Recorder(System& system, const Chip& chip);

    [[nodiscard]] System& system() const { return system_; }
    CoreAgenda& agenda(int device, isa::CoreKind kind, int physical);

    // Each runs the executor until it can answer. Null means that there will be none. An answer lasts until
    // the executor runs again.
    const Issue* next_issue(Backlog& backlog);
    Job* next_job(TokenQueue<Job>& jobs);
    Backlog* next_backlog(CoreAgenda& agenda);
    // Of a system that takes several tasks, for the dispatcher to place. The cube core's comes first.
    std::list<Backlog> take_block(TaskId task, int block);
    // False once the executor can do no more.
    bool advance();

    // Besides its blocks.
    [[nodiscard]] std::span<const std::shared_ptr<TimedSignal>> signals_awaited_by(TaskId task) const;

    [[nodiscard]] const Load& load() const { return load_; }
    [[nodiscard]] const Specimens& specimens() const { return specimens_; }

    void on_core_start(const CoreView& core) override;
    void on_issue(const CoreView& core, const isa::Instruction& instruction) override;
    void on_step(const Step& step) override;
    void on_queue_deepened(const CoreView& core, isa::Pipe pipe) override;
    void on_task_awaits(TaskId id, const Signal& signal) override;
    void on_core_end(const CoreView& core, const Clock& at_return) override;

private:
    Backlog& backlog_of(const CoreView& core);
    boost::intrusive_ptr<Operation> operation_of(const Step& step, Backlog& backlog);
    void use_scalar_cache(const isa::Instruction& instruction, Backlog& backlog, Price& price);

    System& system_;
    const Chip& chip_;
    uint32_t sync_issue_cycles_;
    std::map<std::tuple<int, isa::CoreKind, int>, CoreAgenda> agendas_;
    std::map<std::pair<TaskId, int>, std::list<Backlog>> unplaced_;
    std::map<TaskId, std::vector<std::shared_ptr<TimedSignal>>> awaited_;
    std::unordered_map<ActorId, Backlog*> open_backlogs_;
    Backlog* last_backlog_ = nullptr;
    uint64_t steps_ = 0;
    Load load_;
    Specimens specimens_;
};

}  // namespace aicsim::models
