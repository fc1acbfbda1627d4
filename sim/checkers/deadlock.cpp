// deadlock: each blocked pipe, its wait, and who could have signalled.
#include <fmt/format.h>

#include "models/execution/flags.hpp"
#include "sim/checkers/checker.hpp"
#include "sim/checkers/wait_graph.hpp"

namespace aicsim::sim {
namespace {

using isa::Instruction;
using isa::Opcode;
using models::BlockedPipe;

constexpr size_t kMostLocations = 12;

std::string name_pipe(const BlockedPipe& pipe) {
    return fmt::format("{} of {}", name(pipe.waiting->pipe), pipe.core->name);
}

std::string name_wait(const Instruction& wait) {
    switch (wait.opcode) {
        case Opcode::WaitFlag:
            return Citations::flag(wait);
        case Opcode::BarrierAll:
            return "every pipe to drain";
        case Opcode::CrossCoreWait:
            return fmt::format("cross-core flag {}", wait.id);
        case Opcode::IntraBlockWait:
            return fmt::format("intra-block flag {}", wait.id);
        case Opcode::Poll:
            return "a value in GM";
        case Opcode::GetBuffer:
            return fmt::format("buffer id {}", wait.id);
        default:
            return wait.pipe == isa::Pipe::M ? "FIX to clear the unit flags of its result"
                                             : "a final matmul to set the unit flags";
    }
}

class DeadlockChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override {
        return {.steps = {Opcode::SetFlag, Opcode::CrossCoreSet, Opcode::IntraBlockSet}};
    }

    void on_step(const models::Step& step) override {
        const Instruction& set = step.instruction;
        if (set.opcode == Opcode::SetFlag) {
            History& history = flags_[step.core.actor][models::flag_of(set)];
            history = {history.sets + 1, set};
        } else {
            count_signal(step);
        }
    }

    void on_core_gone(const models::CoreView& core) override { flags_.erase(core.actor); }

    void on_standstill(std::span<const BlockedPipe> blocked) override {
        const WaitAnalysis analysis = analyse_waits(blocked);
        const BlockedPipe& root = blocked[analysis.knot.front()];
        if (root.waiting->waits_on_another_core() && root.core->launch != isa::LaunchKind::Mixed &&
            !signals_own_kind_ && (context_.workload == nullptr || !context_.workload->is_closed())) {
            return report_missing_half(root);
        }
        context_.log.add({isa::rule::kDeadlock, root.waiting->site}, [&](Finding& finding) {
            finding.message = headline(blocked, analysis);
            finding.task_id = root.core->task;
            if (root.waiting->opcode != Opcode::BarrierAll) finding.flag = name_wait(*root.waiting);
            if (root.waiting->opcode == Opcode::WaitFlag)
                finding.pipes = {root.waiting->peer, root.waiting->pipe};
            for (const size_t i : analysis.knot) cite_wait(blocked[i], finding);
            for (const size_t i : analysis.knot) cite_releases(blocked, i, analysis, finding);
            for (const BlockedPipe& pipe : blocked) cite_wait(pipe, finding);
            if (analysis.knot.size() > 1) finding.notes.push_back(name_cycle(blocked, analysis));
            recount_sets(root, finding);
            finding.fix = root.waiting->opcode == Opcode::Poll
                              ? "the value is written only after this wait has ended: write each signal "
                                "before waiting for another's"
                          : analysis.releasers[analysis.knot.front()].empty()
                              ? "make the sets and the waits equal in number on every path; a loop's first "
                                "wait needs a set before the loop"
                              : "move one of the sets ahead of the wait that holds it back";
        });
    }

private:
    struct History {
        uint64_t sets = 0;
        Mention last;
    };

    [[gnu::noinline]] void count_signal(const models::Step& step) {
        const Instruction& set = step.instruction;
        History& history =
            counters_[{set.id % isa::kCrossCoreIds, step.core.block_actors.first}][step.core.name];
        history = {history.sets + 1, set};
        signals_own_kind_ |= set.opcode == Opcode::CrossCoreSet && set.mode == 0;
    }

    static std::string headline(std::span<const BlockedPipe> blocked, const WaitAnalysis& analysis) {
        const BlockedPipe& root = blocked[analysis.knot.front()];
        const std::string wait =
            fmt::format("{} waits for ever for {}", name_pipe(root), name_wait(*root.waiting));
        if (analysis.knot.size() > 1)
            return fmt::format("{}, in a cycle of {} pipes", wait, analysis.knot.size());
        return wait + (analysis.releasers[analysis.knot.front()].empty()
                           ? ": no signal is on its way"
                           : ": the signal is queued behind it");
    }

    static std::string name_cycle(std::span<const BlockedPipe> blocked, const WaitAnalysis& analysis) {
        std::string text;
        for (const size_t i : analysis.knot) text += name_pipe(blocked[i]) + " -> ";
        return fmt::format("each waits for the next: {}{}", text, name_pipe(blocked[analysis.knot.front()]));
    }

    void cite_once(const Mention& instruction, std::string label, Finding& finding) const {
        if (finding.locations.size() == kMostLocations) return;
        Location location = context_.cite.at(instruction, std::move(label));
        if (std::ranges::find(finding.locations, location) == finding.locations.end())
            finding.locations.push_back(std::move(location));
    }

    void cite_wait(const BlockedPipe& pipe, Finding& finding) const {
        cite_once(*pipe.waiting, fmt::format("{} waits for {}", name_pipe(pipe), name_wait(*pipe.waiting)),
                  finding);
    }

    void cite_releases(std::span<const BlockedPipe> blocked, size_t waiter, const WaitAnalysis& analysis,
                       Finding& finding) const {
        for (const size_t holder : analysis.releasers[waiter]) {
            if (const Instruction* release = queued_release(blocked[waiter], blocked[holder])) {
                cite_once(*release,
                          fmt::format("would release {}, but {} never gets here", name_pipe(blocked[waiter]),
                                      name_pipe(blocked[holder])),
                          finding);
            }
        }
    }

    void recount_sets(const BlockedPipe& root, Finding& finding) {
        const Instruction& wait = *root.waiting;
        const auto recount = [&](std::string_view sender, const History& history) {
            finding.notes.push_back(
                fmt::format("{} has set it {} time{}", sender, history.sets, history.sets == 1 ? "" : "s"));
            if (history.sets > 0)
                cite_once(history.last, fmt::format("last set by {} here", sender), finding);
        };
        if (wait.opcode == Opcode::WaitFlag)
            recount(name(wait.peer), flags_[root.core->actor][models::flag_of(wait)]);
        if (!wait.waits_on_another_core()) return;
        const auto& senders = counters_[{wait.id % isa::kCrossCoreIds, root.core->block_actors.first}];
        if (senders.empty()) finding.notes.emplace_back("no core of this block has set it");
        for (const auto& [sender, history] : senders) recount(sender, history);
        const int places = context_.target.places(root.core->launch);
        if (signals_own_kind_ && root.core->blocks > places) {
            finding.notes.push_back(fmt::format(
                "only {} of the {} blocks run at once, so they cannot all meet", places, root.core->blocks));
        }
    }

    void report_missing_half(const BlockedPipe& root) {
        const std::string_view other = root.core->kind == isa::CoreKind::Cube ? "vector" : "cube";
        context_.result.obstacle = {
            .reason = fmt::format(
                "needs its {} half: it waits for a flag that only the other kind of core can set", other),
            .location =
                context_.cite.at(*root.waiting, fmt::format("waits for {}", name_wait(*root.waiting)))};
    }

    PerActor<std::array<History, models::kFlagCount>> flags_;
    // By id and block, then by sender.
    std::map<std::pair<int64_t, isa::ActorId>, std::map<std::string, History>> counters_;
    bool signals_own_kind_ = false;
};

const CheckerRegistration<DeadlockChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
