// What checkers and the timing model see of a run. Events come in one fixed order that respects
// happens-before and that no cost can change.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "isa/instruction.hpp"
#include "isa/notice.hpp"
#include "models/execution/clock.hpp"
#include "models/execution/memo.hpp"
#include "models/execution/task.hpp"
#include "models/pooled.hpp"

namespace aicsim::models {

// An actor: one core for the length of one block.
struct CoreView : isa::CoreInfo {
    TaskId task{};
    int device = 0;
    ActorRange block_actors;        // the cube core first
    ActorId twin = ActorId::None;   // the other vector core of a mixed block
    bool is_alone = false;          // the system has no other actor, and never will
    bool is_drained = true;         // see Task
    bool follows_own_task = false;  // another block of its task had the core before it
    std::string name;               // of the physical core: AIV0, AIC3
    std::string full_name;          // with its block and task, where others may have the core too
    Clock at_start;                 // what its task's dependencies had done
    isa::Memory memory;
    // The actor whose on-chip memory each space is; none for GM and for what is out of reach.
    std::array<ActorId, isa::kSpaceCount> owner{};

    [[nodiscard]] bool reaches(isa::Space space) const {
        return owner[isa::index_of(space)] != ActorId::None;
    }
};

// An edge between pipes or cores. It is raised when all earlier work of its pipe is complete.
struct Signal : Pooled<Signal> {
    Signal(ActorId from, const isa::Instruction& instruction, Epoch at, Clock known)
        : actor(from), pipe(instruction.pipe), site(instruction.site), epoch(at), clock(std::move(known)) {}

    ActorId actor;
    isa::Pipe pipe;
    isa::SiteId site;
    Epoch epoch;
    Clock clock;
    mutable std::shared_ptr<Attachment> attachment;  // the timing model's
};
using SignalPtr = boost::intrusive_ptr<const Signal>;

// One unit on a cross-core counter, made of the sets that had to meet for it.
struct Count {
    std::vector<SignalPtr> signals;
    Clock clock;  // of them all
};

// A core's counters: the cross-core ids, then a5's intra-block ids.
inline constexpr int kFirstIntraBlockCounter = isa::kCrossCoreIds;
inline constexpr int kCounters = kFirstIntraBlockCounter + 2 * isa::kCrossCoreIds;

// The counter that a CrossCoreWait or IntraBlockWait decrements. Ids wrap, as on the device.
int counter_of(const isa::CoreInfo& core, const isa::Instruction& wait);

// An instruction at the moment before it takes effect. Steps of one pipe come in issue order.
struct Step {
    const CoreView& core;
    const isa::Instruction& instruction;
    uint64_t order;  // of issue on its core, from 0
    // An instruction with an inner barrier takes two epochs; what ends before the barrier has `epoch - 1`.
    Epoch epoch;
    const Clock& start;
    std::span<const SignalPtr> awaited;  // any opcode may wait: unit flags and polls do
    const Signal* raised;                // by the step's completion; may be null
    bool skipped;                        // out of bounds: no data moves, but see DataPath::Plan
    bool uncomputed;                     // values are off, and this step goes without them
    bool is_last_issued;                 // its core has nothing else queued
    bool looks_again;                    // a load that repeats as a poll's would; see LoadPolls
    Memo* memo;                          // null unless the instruction is kept for its repeats
};

struct BlockedPipe {
    const CoreView* core;
    // The head of the pipe. On S it may be a BarrierAll or a Poll, which also stands for a loop that polls.
    const isa::Instruction* waiting;
    std::vector<const isa::Instruction*> queued_behind;
    ActorId writer = ActorId::None;  // of what a Poll waits for, if only it could go on
};

// A loop went on loading the same bytes until another core had written them. So its loads are no race with
// that write.
struct ConfirmedPoll : isa::Notice {};

// Which issues and steps an observer is told of.
struct Interest {
    // Each takes in those after it, but for the last.
    enum class Accesses : uint8_t { Any, ToGm, WritesToGm, None };

    std::vector<isa::Opcode> issues;
    std::vector<isa::Opcode> steps;
    Accesses accesses = Accesses::None;  // steps of any opcode that make these
    bool all_issues = false, all_steps = false;
};

class Observer {
public:
    virtual ~Observer() = default;

    // Most steps are flags, which few observers need to see.
    [[nodiscard]] virtual Interest interest() const { return {.all_issues = true, .all_steps = true}; }

    // Its dependencies have ended, and its first blocks are about to start.
    virtual void on_task_start(TaskId /*id*/, const Task& /*task*/) {}
    // The view lives until on_core_gone.
    virtual void on_core_start(const CoreView& /*core*/) {}
    // In program order. Each issue leads to one step, unless the run stops first.
    virtual void on_issue(const CoreView& /*core*/, const isa::Instruction& /*instruction*/) {}
    virtual void on_step(const Step& /*step*/) {}

    // Follows the step of the last set that the count needed.
    virtual void on_count(const CoreView& /*receiver*/, int /*counter*/, const Count& /*count*/) {}
    virtual void on_notice(const CoreView& /*core*/, isa::SiteId /*site*/, std::string_view /*mnemonic*/,
                           const isa::Notice& /*notice*/) {}
    // Nothing could move while S waited on this full queue, so the next issue finds it twice as deep.
    virtual void on_queue_deepened(const CoreView& /*core*/, isa::Pipe /*pipe*/) {}
    // The kernel function has returned and its pipes have run dry. `at_return` is what S knew.
    virtual void on_core_end(const CoreView& /*core*/, const Clock& /*at_return*/) {}
    // Follows for each core once its whole block has ended: until then its memories are in use.
    virtual void on_core_gone(const CoreView& /*core*/) {}
    // An access to GM by a task's runtime, which is all that this actor does.
    virtual void on_runtime_step(const Step& /*step*/) {}
    // The task ends no earlier than this signal.
    virtual void on_task_awaits(TaskId /*id*/, const Signal& /*signal*/) {}
    // Each of its blocks is gone. Neither this nor on_task_start comes for a task that runs no block.
    virtual void on_task_end(TaskId /*id*/) {}
    // Nothing can move; the run ends.
    virtual void on_standstill(std::span<const BlockedPipe> /*blocked*/) {}
};

}  // namespace aicsim::models
