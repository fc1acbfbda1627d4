// What checkers and the timing model see of a run. Events come in one fixed order that respects
// happens-before and that no cost can change.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "isa/instruction.hpp"
#include "isa/notice.hpp"
#include "models/execution/clock.hpp"
#include "models/pooled.hpp"
#include "models/timing/signal_time.hpp"

namespace aicsim::models {

// One core for the length of one block.
struct CoreView : isa::CoreInfo {
    std::string name;  // of the physical core: AIV0, AIC3
    isa::Memory memory;
    // The core whose on-chip memory each space is, by index; -1 for GM and for what is out of reach.
    std::array<int, isa::kSpaceCount> owner{};
};

// An edge between pipes or cores. It is raised when all earlier work of its pipe is complete.
struct Signal : Pooled<Signal> {
    Signal(int from_core, const isa::Instruction& instruction, Clock known)
        : core(from_core), pipe(instruction.pipe), site(instruction.site), clock(std::move(known)) {}

    int core;
    isa::Pipe pipe;
    isa::SiteId site;
    Clock clock;
    mutable SignalTime time;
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
    const SignalPtr& raised;             // by the step's completion; may be null
    bool skipped;                        // out of bounds: no data moves, but see DataPath::Plan
    bool uncomputed;                     // values are off, and this step goes without them
    bool is_last_issued;                 // its core has nothing else queued
};

struct BlockedPipe {
    const CoreView* core;
    // The head of the pipe. On S it may be a BarrierAll or a Poll.
    const isa::Instruction* waiting;
    std::vector<const isa::Instruction*> queued_behind;
};

// Which issues and steps an observer is told of.
struct Interest {
    std::vector<isa::Opcode> issues;
    std::vector<isa::Opcode> steps;
    bool steps_with_accesses = false;
    bool all_issues = false, all_steps = false;
};

// They stand in for on_issue and on_step, on the repeats of one instruction by one core.
using IssueShortcut = std::function<void(const CoreView&, const isa::Instruction&)>;
using StepShortcut = std::function<void(const Step&)>;

class Observer {
public:
    virtual ~Observer() = default;

    // Most steps are flags, which few observers need to see.
    [[nodiscard]] virtual Interest interest() const { return {.all_issues = true, .all_steps = true}; }

    // The view lives until on_core_gone.
    virtual void on_core_start(const CoreView& /*core*/) {}
    // In program order. Each issue leads to one step, unless the run stops first.
    virtual void on_issue(const CoreView& /*core*/, const isa::Instruction& /*instruction*/) {}
    virtual void on_step(const Step& /*step*/) {}

    // Each is asked straight after its event, for an instruction that will come again with at most its GM
    // addresses changed. An empty answer means that the repeats need no attention. Some repeats may still
    // come the usual way, and skipped ones always do.
    virtual IssueShortcut issue_shortcut(const CoreView& /*core*/, const isa::Instruction& /*instruction*/) {
        return [this](const CoreView& core, const isa::Instruction& repeat) { on_issue(core, repeat); };
    }
    virtual StepShortcut step_shortcut(const Step& /*step*/) {
        return [this](const Step& repeat) { on_step(repeat); };
    }

    // Follows the step of the last set that the count needed.
    virtual void on_count(const CoreView& /*receiver*/, int /*counter*/, const Count& /*count*/) {}
    virtual void on_notice(const CoreView& /*core*/, isa::SiteId /*site*/, std::string_view /*mnemonic*/,
                           const isa::Notice& /*notice*/) {}
    // The kernel function has returned and its pipes have run dry. `at_return` is what S knew.
    virtual void on_core_end(const CoreView& /*core*/, const Clock& /*at_return*/) {}
    // Follows for each core once its whole block has ended: until then its memories are in use.
    virtual void on_core_gone(const CoreView& /*core*/) {}
    // Nothing can move; the run ends.
    virtual void on_standstill(std::span<const BlockedPipe> /*blocked*/) {}
    // Every block has ended.
    virtual void on_launch_end() {}
};

}  // namespace aicsim::models
