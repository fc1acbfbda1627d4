// event-pool-overflow and event-leak for the counters between cores.
#include <fmt/format.h>

#include "models/execution/cross_core.hpp"
#include "sim/checkers/checker.hpp"

namespace aicsim::sim {
namespace {

using isa::Instruction;
using isa::Opcode;
using models::CoreView;

constexpr size_t kCounterTop = 15;

std::string name_counter(int counter) {
    return counter < models::kFirstIntraBlockCounter
               ? fmt::format("cross-core flag {}", counter)
               : fmt::format("intra-block flag {}", counter - models::kFirstIntraBlockCounter);
}

struct Counter {
    struct Wait {
        isa::Pipe pipe;
        models::Epoch epoch;
    };

    uint64_t raised = 0;
    uint64_t taken = 0;
    // The waits that no later count has been compared with yet; the first is number `compared`.
    models::TokenQueue<Wait> waits;
    uint64_t compared = 0;
    Mention last_set;
};

class CounterChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override {
        const std::vector opcodes{Opcode::CrossCoreSet, Opcode::CrossCoreWait, Opcode::IntraBlockSet,
                                  Opcode::IntraBlockWait};
        return {.issues = opcodes, .steps = opcodes};
    }

    void on_issue(const CoreView& core, const Instruction& instruction) override {
        if (!instruction.signals_another_core() && !instruction.waits_on_another_core()) return;
        const bool intra =
            instruction.opcode == Opcode::IntraBlockSet || instruction.opcode == Opcode::IntraBlockWait;
        const int ids = isa::kCrossCoreIds * (intra && core.kind == isa::CoreKind::Cube ? 2 : 1);
        if (instruction.id >= 0 && instruction.id < ids) return;
        context_.log.add({isa::rule::kEventPoolOverflow, instruction.site}, [&](Finding& finding) {
            finding.message =
                fmt::format("{} flag {} does not exist: a {} core has ids 0 to {}",
                            intra ? "intra-block" : "cross-core", instruction.id, name(core.kind), ids - 1);
            finding.locations = {
                context_.cite.at(instruction, fmt::format("falls on id {}", instruction.id & (ids - 1)))};
            finding.fix = "use a free id in that range";
        });
    }

    void on_step(const models::Step& step) override {
        const Instruction& instruction = step.instruction;
        if (instruction.waits_on_another_core()) {
            Counter& counter =
                counters_[step.core.actor][static_cast<size_t>(models::counter_of(step.core, instruction))];
            if (counter.taken++ >= counter.compared) counter.waits.push({instruction.pipe, step.epoch});
        } else if (instruction.signals_another_core()) {
            latest_set_ = instruction;
            // Half of a mixed kernel that runs alone signals to nobody.
            const bool has_audience =
                instruction.mode != models::kCubeAndVectors || step.core.launch == isa::LaunchKind::Mixed;
            if (instruction.opcode == Opcode::CrossCoreSet && has_audience) {
                unmatched_.emplace(step.raised, Unmatched{sets_++, step.core.task, instruction,
                                                          instruction.id, step.core.name});
            }
        }
    }

    void on_count(const CoreView& receiver, int number, const models::Count& count) override {
        if (!unmatched_.empty()) {
            for (const models::SignalPtr& signal : count.signals) unmatched_.erase(signal.get());
        }
        Counter& counter = counters_[receiver.actor][static_cast<size_t>(number)];
        counter.last_set = latest_set_;
        if (counter.raised++ < kCounterTop) return;
        ++counter.compared;
        if (!counter.waits.empty()) {
            const Counter::Wait wait = counter.waits.pop();
            if (count.clock.covers(receiver.actor, wait.pipe, wait.epoch)) return;
        }
        report_overflow(receiver, number);
    }

    void on_core_gone(const CoreView& core) override {
        const auto& counters = counters_[core.actor];
        for (size_t number = 0; number < counters.size(); ++number) {
            const Counter& counter = counters[number];
            // It may have taken what an earlier task left.
            if (counter.raised <= counter.taken) continue;
            report_leak(
                counter.last_set, static_cast<int>(number),
                fmt::format("{} of {} is still at {} when the kernel ends",
                            name_counter(static_cast<int>(number)), core.name,
                            counter.raised - counter.taken),
                fmt::format("it was raised {} times and waited for {} times", counter.raised, counter.taken));
        }
        counters_.erase(core.actor);
    }

    void on_task_end(models::TaskId task) override {
        std::map<uint64_t, const Unmatched*> in_order;
        for (const auto& [signal, set] : unmatched_) {
            if (set.task == task) in_order[set.number] = &set;
        }
        for (const auto& [number, set] : in_order) {
            report_leak(set->instruction, static_cast<int>(set->id & (isa::kCrossCoreIds - 1)),
                        fmt::format("{} sets cross-core flag {}, but the other cores of its group never do",
                                    set->core, set->id),
                        "the counter rises only once every core of the group has set it");
        }
        std::erase_if(unmatched_, [&](const auto& entry) { return entry.second.task == task; });
    }

private:
    struct Unmatched {
        uint64_t number;
        models::TaskId task;
        Mention instruction;
        int64_t id;
        std::string core;
    };

    void report_overflow(const CoreView& receiver, int number) {
        context_.log.add({isa::rule::kEventPoolOverflow, latest_set_.site, 0, 1}, [&](Finding& finding) {
            finding.message = fmt::format("{} of {} may count past 15", name_counter(number), receiver.name);
            finding.locations = {
                context_.cite.at(latest_set_, "nothing keeps this set from running 16 ahead of the waits")};
            finding.notes = {"the device faults when the counter overflows"};
            finding.fix = "have the waiting core signal back, and wait for that at least every 15 sets";
        });
    }

    void report_leak(const Mention& set, int counter, std::string message, std::string note) {
        context_.log.add({isa::rule::kEventLeak, set.site, 0, counter}, [&](Finding& finding) {
            finding.flag = name_counter(counter);
            finding.message = std::move(message);
            finding.locations = {context_.cite.at(set, "nothing waits for this set")};
            finding.notes = {std::move(note),
                             "what is left over reaches the next launch, whose wait then passes early"};
            finding.fix = "make the sets and the waits equal in number on every path";
        });
    }

    PerActor<std::array<Counter, models::kCounters>> counters_;
    Mention latest_set_;
    std::map<const models::Signal*, Unmatched> unmatched_;
    uint64_t sets_ = 0;
};

const CheckerRegistration<CounterChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
