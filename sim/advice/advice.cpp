#include "sim/advice/advice.hpp"

#include <fmt/format.h>

#include "sim/advice/sync_survey.hpp"
#include "sim/finding_lines.hpp"
#include "sim/fix/additions.hpp"
#include "sim/launch/watchdog.hpp"

namespace aicsim::sim {
namespace {

using isa::name;
using isa::Opcode;
using isa::Pipe;
using models::Ordering;
using Orderings = std::vector<Ordering>;

// By launch.
using Cycles = std::vector<uint64_t>;

bool is_nowhere_slower(const Cycles& after, const Cycles& before) {
    return std::ranges::equal(after, before, std::less_equal{});
}

struct Outcome {
    bool safe = true;
    Cycles cycles;
    std::set<std::pair<Pipe, Pipe>> missing;  // what the new races lack
};

struct Advice {
    const SyncGroup* group;
    Orderings instead;
    uint64_t before, after;
};

// Steps that are safe together.
struct Plan {
    Cycles cycles;
    models::SyncEdits edits;
    std::vector<Advice> steps;
};

// Narrowing one PIPE_ALL may gain nothing until the next is narrowed too.
enum class Narrowing { MayTie, MustGain };

std::string spelled(const Orderings& orderings, bool in_ascend_c) {
    Words calls;
    for (const Ordering& ordering : orderings) {
        for (const Opcode opcode : ordering.from == ordering.to
                                       ? std::vector{Opcode::Barrier}
                                       : std::vector{Opcode::SetFlag, Opcode::WaitFlag})
            calls.push_back(SyncCall{opcode, ordering.from, ordering.to, ordering.id}.spelled(in_ascend_c));
    }
    return fmt::to_string(fmt::join(calls, " "));
}

Finding finding_of(const Advice& advice) {
    const SyncGroup& group = *advice.group;
    const int64_t saved = static_cast<int64_t>(advice.before) - static_cast<int64_t>(advice.after);
    Finding finding{.rule = std::string(isa::rule::kRedundantSync),
                    .severity = Severity::Note,
                    .locations = group.locations,
                    .count = group.count};
    finding.cycles_saved = saved;
    const std::string subject = group.opcode == Opcode::BarrierAll ? "PIPE_ALL"
                                : group.opcode == Opcode::Barrier
                                    ? fmt::format("the barrier on {}", name(group.from))
                                    : fmt::format("the flag from {} to {}", name(group.from), name(group.to));
    const std::string cost = saved > 0 ? fmt::format("it costs {} cycle{}", saved, saved == 1 ? "" : "s")
                                       : "by itself it costs nothing";
    finding.message = fmt::format(
        "{} {}; {}", subject,
        advice.instead.empty() ? "orders nothing that is needed" : "orders more than is needed", cost);
    finding.fix =
        !advice.instead.empty()
            ? "replace it with: " + spelled(advice.instead, !group.locations.front().api_call.empty())
        : group.opcode == Opcode::SetFlag ? "remove these sets and waits together"
                                          : "remove it";
    return finding;
}

class Adviser {
public:
    Adviser(const Kernel& kernel, std::span<const AdvisedLaunch> launches)
        : kernel_(kernel), launches_(launches) {
        for (size_t i = 0; i < launches.size(); ++i) {
            const KernelResult result = run(i, {}, {&survey_});
            first_cycles_.push_back(result.timing ? result.timing->cycles : 0);
            unreached_ = std::min(unreached_, result.coverage.unreached.size());
            auto& known = known_.emplace_back();
            for (const Finding& finding : result.findings) known[identity_of(finding)] += finding.count;
        }
        groups_ = survey_.groups(*kernel.sources);
    }

    std::vector<Finding> findings() {
        const auto others = std::ranges::find_if(
            groups_, [](const SyncGroup& group) { return group.opcode != Opcode::BarrierAll; });
        const std::vector<Advice> steps =
            extended(narrowed({groups_.begin(), others}), {others, groups_.end()}, Narrowing::MustGain).steps;
        std::vector<Finding> findings;
        for (const Advice& advice : steps) {
            Finding& finding = findings.emplace_back(finding_of(advice));
            finding.notes = {
                fmt::format("step {} of {}, from {} to {} cycles; simulated with the steps before it, "
                            "and no finding is new",
                            findings.size(), steps.size(), advice.before, advice.after)};
            if (findings.size() == 1) finding.notes.push_back(caveat());
        }
        return findings;
    }

private:
    using Identity = std::pair<FindingIdentity, Severity>;

    static Identity identity_of(const Finding& finding) {
        return {FindingIdentity(finding), finding.severity};
    }

    [[nodiscard]] std::string caveat() const {
        std::string text = launches_.size() == 1
                               ? "all steps hold for this launch; other arguments may need what they remove"
                               : "all steps hold for every launch that was tried, and slow none of them";
        return unreached_ == 0 ? text : text + ", and some lines were never reached";
    }

    [[nodiscard]] KernelResult run(size_t number, const models::SyncEdits& edits,
                                   std::vector<models::Observer*> observers = {}) const {
        const AdvisedLaunch& advised = launches_[number];
        return launch(kernel_, advised.inputs,
                      {.blocks = advised.blocks,
                       .needs_values = advised.needs_values,
                       .observers = std::move(observers),
                       .edits = &edits})
            .result;
    }

    [[nodiscard]] Outcome attempt(const Plan& plan, const SyncGroup& group, const Orderings& instead) const {
        models::SyncEdits edits = plan.edits;
        for (const models::SyncPoint& point : group.points) edits[point] = instead;
        Outcome trial;
        for (size_t i = 0; i < launches_.size() && trial.safe; ++i) {
            const KernelResult result = run(i, edits);
            trial.cycles.push_back(result.timing ? result.timing->cycles : 0);
            trial.safe = !result.obstacle;
            for (const Finding& finding : result.findings) {
                const auto known = known_[i].find(identity_of(finding));
                if (known != known_[i].end() && finding.count <= known->second) continue;
                trial.safe = false;
                if (const auto& order = finding.missing_order) trial.missing.emplace(order->from, order->to);
            }
        }
        return trial;
    }

    // A flag that is waited for on the spot is never pending, so all of ours can share an id.
    [[nodiscard]] std::optional<Ordering> ordering_for(Pipe from, Pipe to) const {
        for (int id = 0; id < isa::kEventIds; ++id) {
            if (from == to || !survey_.uses_id(from, to, id)) return Ordering{from, to, id};
        }
        return std::nullopt;
    }

    // Adds what the races lack until there is none, then drops what the rest implies.
    Orderings narrow(const Plan& plan, const SyncGroup& group, Outcome& trial) const {
        Orderings instead;
        std::set<std::pair<Pipe, Pipe>> added;
        while (!trial.safe) {
            const size_t known = instead.size();
            for (const auto& [from, to] : trial.missing) {
                const auto ordering = ordering_for(from, to);
                if (ordering && added.emplace(from, to).second) instead.push_back(*ordering);
            }
            if (instead.size() == known) return {};
            trial = attempt(plan, group, instead);
        }
        for (size_t i = instead.size(); i-- > 0 && instead.size() > 1;) {
            Orderings fewer = instead;
            fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(i));
            if (const Outcome without = attempt(plan, group, fewer);
                without.safe && is_nowhere_slower(without.cycles, trial.cycles)) {
                instead = std::move(fewer);
                trial = without;
            }
        }
        return instead;
    }

    [[nodiscard]] Plan extended(Plan plan, std::span<const SyncGroup> groups, Narrowing narrowing) const {
        for (const SyncGroup& group : groups) {
            if (limit_reached != 0) break;
            Outcome trial = attempt(plan, group, {});
            const Orderings instead =
                group.opcode == Opcode::BarrierAll ? narrow(plan, group, trial) : Orderings{};
            if (!trial.safe || !is_nowhere_slower(trial.cycles, plan.cycles)) continue;
            const bool must_gain = !instead.empty() && narrowing == Narrowing::MustGain;
            if (must_gain && trial.cycles.front() == plan.cycles.front()) continue;
            for (const models::SyncPoint& point : group.points) plan.edits[point] = instead;
            plan.steps.push_back({&group, instead, plan.cycles.front(), trial.cycles.front()});
            plan.cycles = trial.cycles;
        }
        return plan;
    }

    // A narrowing that gains nothing is offered only if the kernel ends up faster for it.
    [[nodiscard]] Plan narrowed(std::span<const SyncGroup> barriers) const {
        Plan patient = extended({first_cycles_}, barriers, Narrowing::MayTie);
        const auto gains_nothing = [](const Advice& step) {
            return !step.instead.empty() && step.after >= step.before;
        };
        if (std::ranges::none_of(patient.steps, gains_nothing)) return patient;
        Plan strict = extended({first_cycles_}, barriers, Narrowing::MustGain);
        return std::move(strict.cycles.front() <= patient.cycles.front() ? strict : patient);
    }

    const Kernel& kernel_;
    std::span<const AdvisedLaunch> launches_;
    SyncSurvey survey_;
    std::vector<SyncGroup> groups_;                    // each PIPE_ALL first
    std::vector<std::map<Identity, uint64_t>> known_;  // the findings of each launch as it is
    Cycles first_cycles_;
    size_t unreached_ = SIZE_MAX;
};

}  // namespace

void add_advice(KernelResult& result, const Kernel& kernel, std::span<const AdvisedLaunch> launches) {
    if (result.verdict() != Verdict::Clean || launches.empty()) return;
    Adviser adviser(kernel, launches);
    for (Finding& finding : adviser.findings()) {
        finding.args = result.args;
        result.findings.push_back(std::move(finding));
    }
    if (limit_reached != 0) {
        result.obstacle =
            Obstacle{.reason = "time limit: --advise has not tried every flag and barrier (--timeout)",
                     .cause = StopCause::TimeLimit};
    }
}

}  // namespace aicsim::sim
