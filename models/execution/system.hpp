// Runs tasks on devices: values, blocking and ordering, but no time. An instruction takes effect as soon as
// its pipe is free to start it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/execution/observer.hpp"
#include "models/execution/schedule_policy.hpp"
#include "models/execution/sync_edits.hpp"
#include "models/global_memory.hpp"
#include "models/stop_cause.hpp"
#include "models/target.hpp"

namespace aicsim::models {

class CallTap;
class CallWatcher;
class System;

// Submits tasks as a run goes on.
class TaskSource {
public:
    virtual ~TaskSource() = default;

    // Called before the first turn, and then at least after each task's end. It may throw Stop.
    virtual void feed(System& system) = 0;
};

struct StandIns;

class KernelLibrary;

struct SystemOptions {
    int devices = 1;
    bool takes_one_task = false;  // a promise, with which less needs to be built and remembered
    uint64_t instruction_limit = 2'000'000'000;
    bool compute_values = true;
    bool makes_up_values =
        false;  // without values, a kernel that needs one goes on with the bytes that are there
    StandIns* stand_ins = nullptr;
    TaskSource* source = nullptr;
    SchedulePolicy* policy = nullptr;
    const SyncEdits* edits = nullptr;
    SyncAdditions* additions = nullptr;
    KernelLibrary* library = nullptr;
    CallTap* tap = nullptr;
    CallWatcher* watcher = nullptr;
};

struct Outcome {
    enum class Kind { Running, Finished, Standstill, Stopped };

    Kind kind = Kind::Running;
    StopCause cause = StopCause::Other;  // why it was Stopped
    std::string reason;
    isa::SiteId site = 0;
    std::optional<TaskId> task;  // in which it stopped
    // For NeedsPeer, all that wait for a value in GM. A runtime's wait has no site.
    std::vector<std::pair<TaskId, isa::SiteId>> unanswered;
    uint64_t instructions = 0;  // that the user wrote, scalar GM accesses included
    bool did_work = false;      // some instruction other than a barrier ran
    // The mnemonic at each site that was reached, by site; empty elsewhere.
    std::vector<std::string_view> reached;
    // Where S waited on a full queue that only its own later work could empty, so that the queue was
    // deepened.
    std::vector<isa::SiteId> jammed_queues;

    [[nodiscard]] std::string_view mnemonic_at(isa::SiteId at) const {
        return at < reached.size() ? reached[at] : "";
    }
};

class System {
public:
    System(const Target& target, GlobalMemory& gm, const SystemOptions& options = {});
    ~System();
    System(const System&) = delete;
    System& operator=(const System&) = delete;

    // Observers come before tasks.
    void add_observer(Observer& observer);

    // The task starts once its dependencies have ended and its device has the cores free. A system that has
    // finished goes on. Throws std::invalid_argument for a task that could never start.
    TaskId submit(const Task& task, std::span<const TaskId> dependencies = {});

    // Gives the cores of the next block their turns. False once nothing more can happen.
    bool advance();
    void run();

    [[nodiscard]] const Outcome& outcome() const;
    [[nodiscard]] const SystemOptions& options() const;
    [[nodiscard]] const Task& task(TaskId id) const;
    [[nodiscard]] std::span<const TaskId> dependencies(TaskId id) const;
    [[nodiscard]] size_t task_count() const;
    [[nodiscard]] bool has_ended(TaskId id) const;
    [[nodiscard]] TaskId task_of(ActorId actor) const;
    // The one that is having its turn.
    [[nodiscard]] std::optional<TaskId> current_task() const;
    [[nodiscard]] bool has_blocks_to_start() const;
    // Where a kernel or runtime first went on with a made-up value; zero if none has.
    [[nodiscard]] isa::SiteId first_made_up_value() const;

private:
    class Scheduler;
    std::unique_ptr<Scheduler> scheduler_;
};

// The way in for a kernel's code. A core must be having its turn.
namespace running_core {

struct ScalarAccess {
    uint64_t address;
    uint64_t bytes;
    isa::Access::Kind kind;  // Poll for a volatile read
    isa::SiteId site;
};

// If this or `access` throws, the caller must `stop`.
uint64_t call(const char* name, std::span<const abi::Operand> operands, isa::SiteId site);
// Announces a plain-pointer access to GM or to the UB window, which the kernel then makes itself.
void access(const ScalarAccess& access);
// Ends the run as incomplete. It may be called from a signal handler.
[[noreturn]] void stop(StopCause cause, std::string reason, isa::SiteId site);

}  // namespace running_core

}  // namespace aicsim::models
