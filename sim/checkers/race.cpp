// race, cross-core-race and task-race: accesses that overlap, one a write, with no happens-before path
// between them.
#include <fmt/format.h>

#include "models/execution/flags.hpp"
#include "models/execution/signal_writes.hpp"
#include "sim/checkers/checker.hpp"
#include "sim/checkers/race_wording.hpp"

namespace aicsim::sim {
namespace {

using isa::Access;
using isa::Pipe;
using models::CoreView;
using models::Step;

class RaceChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override {
        return {.accesses = models::Interest::Accesses::Any};
    }

    [[nodiscard]] bool finds_races() const override { return true; }

    void on_core_start(const CoreView& core) override {
        names_[core.actor] = core.full_name;
        history_.begin(core);
    }

    void on_core_gone(const CoreView& core) override {
        history_.end(core);
        context_.library.forget(core.actor);
    }

    void on_step(const Step& step) override {
        reported_.clear();
        if (step.instruction.pipe == Pipe::V) context_.library.note_vector_step(step);
        history_.add(step);
    }

    void on_runtime_step(const Step& step) override {
        history_.begin(step.core);
        on_step(step);
        history_.end(step.core);
    }

    void on_notice(const CoreView& core, isa::SiteId site, std::string_view /*mnemonic*/,
                   const isa::Notice& notice) override {
        if (const auto* ring = dynamic_cast<const isa::FifoRingNotice*>(&notice))
            context_.rings.add(core, site, *ring);
        if (dynamic_cast<const models::ConfirmedPoll*>(&notice) == nullptr) return;
        polls_.insert(site);
        for (const FindingLog::Key& key : std::exchange(unless_polls_[site], {})) context_.log.withdraw(key);
    }

    void finish() override {
        for (Finding& finding : context_.log.findings()) {
            const auto& order = finding.missing_order;
            if (finding.rule == isa::rule::kRace && order && order->from != order->to) suggest_id(finding);
        }
    }

private:
    void weigh(const Touch& first, const Touch& second, const Step& step, const Access& access) {
        Hazard hazard = judge(context_.target, first, second, step, access);
        if (hazard != Hazard::None)
            hazard = context_.library.review(hazard, first, second, step, context_.target.streaming_repeats);
        if (hazard == Hazard::None) return;
        const bool one_core = first.access.actor == step.core.actor;
        const std::optional<bool> is_later_task = one_core ? std::nullopt : was_submitted_later(first, step);
        if (is_later_task.value_or(one_core ? first.access.order > step.order : !first.cell.written)) {
            report(hazard, second, first, step);
        } else {
            report(hazard, first, second, step);
        }
    }

    [[nodiscard]] models::TaskId task_of(const Touch& touch) const {
        return context_.system->task_of(touch.access.actor);
    }

    // Empty unless it is of another task on the step's device.
    [[nodiscard]] std::optional<bool> was_submitted_later(const Touch& past, const Step& step) const {
        const models::TaskId task = task_of(past);
        if (task == step.core.task || context_.system->task(task).device != step.core.device)
            return std::nullopt;
        return task > step.core.task;
    }

    // Between cores neither comes first. A read is taken to be meant for the write that it races with, unless
    // an earlier write has already given it those bytes: then the later one was meant to wait for the read.
    bool has_had_its_bytes(const Touch& read, const Touch& write, const Step& step) {
        const bool reads_now = read.access.actor == step.core.actor;
        if (reads_now && write.access.is_repeat)
            return step.start.covers(write.access.actor, write.access.pipe, 1);
        return history_.has_other_write(write, read.cell.region, [&](const PastAccess& past) {
            return past.actor != read.access.actor &&
                   (!reads_now || step.start.covers(past.actor, past.pipe, past.epoch));
        });
    }

    // Whether it would be no race if the read proved to be a poll's.
    static bool may_be_poll(const Touch& read, const Touch& write) {
        return !read.cell.written && read.access.pipe == Pipe::Mte2 &&
               read.access.actor != write.access.actor &&
               write.cell.region.bytes() <= models::SignalWrites::kLargest;
    }

    void report(Hazard hazard, const Touch& first, const Touch& second, const Step& step) {
        const bool one_core = first.access.actor == second.access.actor;
        const auto [low, high] = std::minmax(first.access.instruction.site, second.access.instruction.site);
        const bool one_task = one_core || task_of(first) == task_of(second);
        const FindingLog::Key key{
            one_core   ? isa::rule::kRace
            : one_task ? isa::rule::kCrossCoreRace
                       : isa::rule::kTaskRace,
            low, high, one_task ? static_cast<int64_t>(severity_of(hazard)) : submissions_of(first, second)};
        for (const auto& [read, write] : {std::tie(first, second), std::tie(second, first)}) {
            if (!may_be_poll(read, write)) continue;
            if (polls_.contains(read.access.instruction.site)) return;
            unless_polls_[read.access.instruction.site].insert(key);
        }
        for (RaceListener* listener : context_.race_listeners)
            listener->on_race(first, second, severity_of(hazard));
        if (!first.cell.written) context_.spoiled_reads.insert(first.access.instruction.site);
        if (!second.cell.written && !one_core) context_.spoiled_reads.insert(second.access.instruction.site);
        if (std::ranges::find(reported_, key) != reported_.end()) return;
        reported_.push_back(key);
        if (!one_core && is_in_two_rings(first, second)) return;
        context_.library.log_for(first, second, context_.log).add(key, [&](Finding& finding) {
            const auto device_of = [&](const Touch& touch) {
                return context_.system->task(task_of(touch)).device;
            };
            const bool has_no_order = !one_core && (one_task || device_of(first) != device_of(second));
            const bool is_turned =
                has_no_order && !second.cell.written && has_had_its_bytes(second, first, step);
            const Touch& earlier = is_turned ? second : first;
            const Touch& later = is_turned ? first : second;
            if (!one_task) return describe_tasks(earlier, later, finding);
            describe({hazard, earlier, later, names_[earlier.access.actor], names_[later.access.actor]},
                     context_.cite, finding);
        });
    }

    // One pair of kernels may lack an edge in several places.
    [[nodiscard]] int64_t submissions_of(const Touch& first, const Touch& second) const {
        if (context_.workload == nullptr) return 0;
        return int64_t{context_.workload->submitted_at(task_of(first))} << 32U |
               context_.workload->submitted_at(task_of(second));
    }

    void describe_tasks(const Touch& earlier, const Touch& later, Finding& finding) const {
        const Workload* workload = context_.workload;
        const auto title_of = [&](models::TaskId task) {
            return workload != nullptr ? workload->title_of(task)
                                       : fmt::format("task {}", isa::index_of(task));
        };
        const TaskConflict conflict{task_of(earlier), task_of(later), earlier.cell.written,
                                    later.cell.written, *earlier.cell.region.common_byte(later.cell.region)};
        describe(
            {Hazard::Unordered, earlier, later, title_of(conflict.first), title_of(conflict.second), true},
            context_.cite, finding);
        finding.task_id = conflict.second;
        finding.earlier_task_id = conflict.first;
        if (workload != nullptr) workload->advise(conflict, finding);
    }

    bool is_in_two_rings(const Touch& first, const Touch& second) {
        const uint64_t address = std::max(first.cell.region.begin(), second.cell.region.begin());
        return context_.rings.explain_race(first.access.actor, second.access.actor, address, context_.cite,
                                           context_.log);
    }

    void suggest_id(Finding& finding) const {
        const Pipe from = finding.missing_order->from;
        const Pipe to = finding.missing_order->to;
        for (int id = 0; id < isa::kEventIds; ++id) {
            if (context_.flags_used[models::flag_of(
                    {.opcode = isa::Opcode::SetFlag, .pipe = from, .peer = to, .id = id})])
                continue;
            finding.fix += fmt::format("; EVENT_ID{} is free", id);
            return;
        }
    }

    AccessHistory history_{context_.target, context_.gm, std::bind_front(&RaceChecker::weigh, this)};
    PerActor<std::string> names_;
    std::set<isa::SiteId> polls_;
    std::map<isa::SiteId, std::set<FindingLog::Key>> unless_polls_;  // by the site of the load
    std::vector<FindingLog::Key> reported_;                          // of the current step
};

const CheckerRegistration<RaceChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
