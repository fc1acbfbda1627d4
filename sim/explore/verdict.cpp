#include "sim/explore/verdict.hpp"

#include <algorithm>
#include <set>

#include "sim/explore/block_counts.hpp"
#include "sim/explore/branch_tally.hpp"
#include "sim/explore/evidence.hpp"
#include "sim/explore/invented_sizes.hpp"
#include "sim/explore/run_command.hpp"
#include "sim/explore/shrink.hpp"
#include "sim/launch/watchdog.hpp"
#include "sim/source/conditional_jumps.hpp"

namespace aicsim::sim {
namespace {

using Ending = Trial::Ending;

constexpr Effort kShrinkingBudget = 300'000'000;

// It is in a loop of one basic block that has no way out and runs no instruction.
bool is_stuck(const Trial& trial) {
    return std::ranges::any_of(trial.decisions.edges, [&](const Edge& edge) {
        return edge.from_address == edge.to_address && edge.count > trial.decisions.events / 2 &&
               edge.count > trial.result.instructions && !conditional_jump_of(edge.from_address);
    });
}

class Judge {
public:
    Judge(Trials& trials, const Settings& settings)
        : trials_(trials), space_(trials.space()), settings_(settings) {}

    Judgement run() {
        finish_what_must_end();
        Judgement judgement{reported_launch().result};
        KernelResult& result = judgement.result;
        result.findings.clear();
        for (auto& [finding, witness] : findings()) {
            result.findings.push_back(std::move(finding));
            judgement.witnesses.push_back(witness);
        }
        result.obstacle = obstacle();
        if (result.verdict() == Verdict::Clean && std::ranges::none_of(trials_.all(), &Trial::runs_through))
            result.obstacle = {
                "every launch on invented inputs ends in a deadlock; give real ones with --arg"};
        add_up_coverage(result);
        result.explored = summarise_exploration(trials_);
        return judgement;
    }

private:
    using Witnessed = std::pair<Finding, const Trial*>;

    void finish_what_must_end() {
        for (const Trial& trial : trials_.all()) {
            const bool is_first = &trial == &trials_.all().front();
            const bool must_end = space_.is_vouched_for(trial.choice) || (is_first && !is_covered(trial));
            if (trial.ending == Ending::PastBudget && must_end && !is_stuck(trial) && !trials_.out_of_time())
                trials_.run_again(Choice(trial.choice), kUnlimited, is_first);
        }
    }

    // Its inputs are not the usual kind, so how it ends says nothing about the kernel.
    [[nodiscard]] bool is_venture(const Trial& trial) const {
        return !trial.choice.nulls.empty() || !space_.is_modest(trial.choice);
    }

    // Whether launches that finished have been everywhere that this one was.
    [[nodiscard]] bool is_covered(const Trial& trial) const {
        std::set<SourceLine> missing(trial.result.coverage.reached.begin(),
                                     trial.result.coverage.reached.end());
        bool any = false;
        for (const Trial& other : trials_.all()) {
            if (!other.finished() || trials_.is_guess(other)) continue;
            any = true;
            for (const SourceLine& line : other.result.coverage.reached) missing.erase(line);
        }
        return any && missing.empty();
    }

    // Its time stands for the kernel's.
    const Trial& reported_launch() {
        const Trial* best = &trials_.all().front();
        if (best->finished() || trials_.out_of_time()) return *best;
        for (const Trial& trial : trials_.all()) {
            const auto merit = [&](const Trial& one) {
                return std::tuple(one.finished(), !is_venture(one) && !space_.invents_blocks(one.choice),
                                  one.result.coverage.reached.size());
            };
            if (trial.finished() && merit(trial) > merit(*best)) best = &trial;
        }
        return best->finished() ? trials_.run_again(Choice(best->choice), kUnlimited, true) : *best;
    }

    [[nodiscard]] bool uses_only_declared(const Trial& trial) const {
        return std::ranges::all_of(trial.knobs, [&](const InputKey& knob) {
            return space_.range(knob) != nullptr ||
                   (space_.is_real(knob) && !trial.choice.values.contains(knob));
        });
    }

    [[nodiscard]] bool blocks_verdict(const Trial& trial) const {
        if (trial.ending == Ending::OutOfTime) return true;
        if (trial.ending == Ending::PastBudget) return space_.is_vouched_for(trial.choice);
        if (trial.ending != Ending::NeedsPeer && trial.ending != Ending::Failed) return false;
        if (is_venture(trial) || space_.invents_blocks(trial.choice))
            return trial.meets_the_unmodelled && !is_covered(trial);
        return trial.ending == Ending::NeedsPeer || uses_only_declared(trial) || !is_covered(trial);
    }

    [[nodiscard]] std::optional<Obstacle> obstacle() const {
        const std::deque<Trial>& all = trials_.all();
        auto cause = std::ranges::find_if(all, [&](const Trial& trial) {
            return trial.ending == Ending::NeedsPeer && blocks_verdict(trial);
        });
        if (cause == all.end()) cause = std::ranges::find(all, Ending::OutOfTime, &Trial::ending);
        if (cause == all.end())
            cause = std::ranges::find_if(all, [&](const Trial& trial) { return blocks_verdict(trial); });
        if (cause == all.end()) {
            if (trials_.out_of_time()) return limit_obstacle(limit_reached, settings_.limits);
            if (std::ranges::any_of(all, &Trial::finished)) return std::nullopt;
            cause = all.begin();
        }
        Obstacle found = *cause->result.obstacle;
        if (is_stuck(*cause)) {
            found.reason = "the kernel spins: it is in an empty loop that has no way out";
            found.cause = StopCause::Spin;
        }
        if (cause != all.begin())
            found.detail += (found.detail.empty() ? "" : "\n") + ("shown by: " + command_for(*cause));
        return found;
    }

    [[nodiscard]] std::string command_for(const Trial& trial) const {
        return shortest_run_command(settings_, space_.changed_arguments(trial.choice), trial.choice.blocks);
    }

    [[nodiscard]] bool is_on_new_ground(const Finding& finding) const {
        return std::ranges::any_of(finding.locations, [&](const SourceLine& line) {
            const auto visits = [&](const Trial& trial) { return trial.visits.contains(line); };
            return std::ranges::any_of(trials_.all(), visits) &&
                   std::ranges::all_of(trials_.all(), [&](const Trial& trial) {
                       return !visits(trial) || is_venture(trial);
                   });
        });
    }

    // Larger inputs may rightly take longer. These are no larger than some that finish.
    [[nodiscard]] bool seems_endless(const Trial& trial) const {
        return std::ranges::any_of(trials_.all(), [&](const Trial& other) {
            const auto is_no_larger = [&](const auto& entry) {
                return space_.value(trial.choice, entry.first) <= space_.value(other.choice, entry.first);
            };
            return other.finished() && !is_venture(other) && other.effort < trial.effort / 16 &&
                   trial.choice.blocks == other.choice.blocks &&
                   std::ranges::all_of(trial.choice.values, is_no_larger) &&
                   std::ranges::all_of(other.choice.values, is_no_larger);
        });
    }

    // A kernel that is written for one count goes wrong beyond it in every way. An overlap there may still be
    // an oversight, but not where tasks are cut to their counts.
    [[nodiscard]] bool has_too_many_blocks(const Trial& trial, const Finding& finding) const {
        if (!space_.invents_blocks(trial.choice) || trial.choice.blocks == 2 ||
            is_ordering_fault(finding, trial))
            return false;
        return (finding.rule != isa::rule::kCrossCoreRace ||
                !trials_.kernel().signature.convention->runtime.has_free_block_counts) &&
               !adapts_to_block_count(trials_.prober(), trial.choice);
    }

    [[nodiscard]] bool is_worth_reporting(const Trial& trial, const Finding& finding) const {
        if (has_too_many_blocks(trial, finding)) return false;
        if (finding.rule == kFailedLaunch) {
            if (is_venture(trial) || blocks_verdict(trial)) return false;
            return trial.ending == Ending::Failed || seems_endless(trial);
        }
        // A negative size misplaces all that it sizes, whatever else the kernel does about its sign.
        const auto is_odd_quantity = [&](const auto& entry) {
            return trials_.is_quantity(entry.first) && !space_.is_modest(entry.first, entry.second);
        };
        const bool is_suspect =
            trials_.is_guess(trial) ||
            (!is_ordering_fault(finding, trial) && std::ranges::any_of(trial.choice.values, is_odd_quantity));
        return !is_suspect || is_on_new_ground(finding);
    }

    // Empty for a finding that says nothing about the kernel.
    std::optional<Witnessed> judged(const FindingIdentity& identity) {
        const Trial& witness = simplest_witness(trials_, identity, shrinking_budget_);
        Finding finding = *finding_in(witness, identity);
        finding.command = command_for(witness);
        finding.blocks = witness.result.blocks;
        std::optional<Doubt> doubt;
        if (finding.severity == Severity::Error) doubt = doubt_about(trials_, finding, witness);
        if (finding.rule == kFailedLaunch) doubt = Doubt{Doubt::Kind::Implausible};
        if (doubt && doubt->is_artefact) return std::nullopt;
        if (doubt) blame_on_invention(finding, trials_, witness, *doubt);
        doubt_invented_sizes(finding, trials_, witness);
        return Witnessed{std::move(finding), &witness};
    }

    std::vector<Witnessed> findings() {
        std::set<FindingIdentity> seen;
        std::vector<Witnessed> found;
        // Judging adds trials, and those may show more.
        for (size_t i = 0; i < trials_.all().size(); ++i) {  // NOLINT(modernize-loop-convert)
            const Trial& trial = trials_.all()[i];
            for (const Finding& finding : trial.result.findings) {
                const FindingIdentity identity(finding);
                if (seen.contains(identity) || !is_worth_reporting(trial, finding)) continue;
                seen.insert(identity);
                if (std::optional<Witnessed> kept = judged(identity)) found.push_back(std::move(*kept));
            }
        }
        std::ranges::stable_sort(found, {}, [](const Witnessed& one) {
            const Finding& finding = one.first;
            return std::tuple(finding.severity,
                              std::vector<SourceLine>(finding.locations.begin(), finding.locations.end()),
                              FindingIdentity(finding));
        });
        return found;
    }

    void add_up_coverage(KernelResult& result) const {
        std::set<SourceLine, LineFirst> reached;
        for (const Trial& trial : trials_.all())
            reached.insert(trial.result.coverage.reached.begin(), trial.result.coverage.reached.end());
        result.coverage.reached.assign(reached.begin(), reached.end());
        std::ranges::sort(result.coverage.reached);
        std::erase_if(result.coverage.unreached,
                      [&](const SourceLine& line) { return reached.contains(line); });
    }

    Trials& trials_;
    const Space& space_;
    const Settings& settings_;
    // Nobody reads the commands of a kernel that is checked only to verify a fix.
    Effort shrinking_budget_ = settings_.witnesses.empty() ? kShrinkingBudget : 0;
};

}  // namespace

Judgement judge_trials(Trials& trials, const Settings& settings) {
    return Judge(trials, settings).run();
}

}  // namespace aicsim::sim
