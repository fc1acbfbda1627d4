#include "sim/fix/proposals.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/explore/search.hpp"
#include "sim/explore/shrink.hpp"
#include "sim/fix/candidates.hpp"
#include "sim/fix/rehearsal.hpp"
#include "sim/silence.hpp"

namespace aicsim::sim {
namespace {

struct Purpose {
    Effort ranking_budget, budget;
    bool weighs_cycles;
};
constexpr Purpose kFixing{200'000'000, 1'500'000'000, true};
// `run` must stay quick, and its findings must not depend on a cost.
constexpr Purpose kGrouping{40'000'000, 100'000'000, false};
// Two lines of a loop may race both ways round, and each way needs its own flag.
constexpr int kMostStepsOfOneFix = 3;

// One change, and the findings that it cures. The first is the one that it was made for.
struct Cure {
    std::vector<Addition> additions;
    std::vector<size_t> findings;
};

std::vector<Addition> joined(std::vector<Addition> some, const std::vector<Addition>& more) {
    some.insert(some.end(), more.begin(), more.end());
    return some;
}

class Planner {
public:
    Planner(const Trials& trials, Judgement& judgement, const Purpose& purpose)
        : trials_(trials),
          purpose_(purpose),
          result_(judgement.result),
          witnesses_(judgement.witnesses),
          texts_(trials.kernel().file),
          rehearsal_(trials, texts_),
          context_{texts_, *trials.kernel().sources, flags_, result_.coverage.unreached} {
        for (const Finding& finding : result_.findings) identities_.emplace_back(finding);
    }

    void run(std::vector<size_t> targets) {
        choose_launches();
        rank(targets);
        for (const size_t target : targets) {
            if (!has_budget()) break;
            if (cure_of(target) == nullptr) add_cure(target);
        }
        drop_needless_cures();
        for (const Cure& cure : cures_) write_down(cure);
        put_roots_first();
    }

private:
    [[nodiscard]] bool has_budget() const {
        return rehearsal_.effort() < purpose_.budget && !trials_.out_of_time();
    }

    // Every witness, and enough others to take every edge.
    void choose_launches() {
        std::vector<const Trial*> cheapest_first;
        for (const Trial& trial : trials_.all()) cheapest_first.push_back(&trial);
        std::ranges::stable_sort(cheapest_first, {}, [&](const Trial* trial) {
            return std::pair(std::ranges::count(witnesses_, trial) == 0, trial->effort);
        });
        std::set<PointId> taken;
        for (const Trial* trial : cheapest_first) {
            if (!trial->finished()) continue;
            const size_t known = taken.size();
            for (const Edge& edge : trial->decisions.edges) taken.insert(edge.id);
            if (taken.size() == known && std::ranges::count(witnesses_, trial) == 0) continue;
            launches_.push_back(trial);
            rehearsal_.run(*trial, {}, false, &flags_);
        }
    }

    // The race whose own flag cures the most others is their root.
    void rank(std::vector<size_t>& targets) {
        std::map<size_t, size_t> gains;
        for (const size_t target : targets) {
            if (targets.size() == 1 || rehearsal_.effort() > purpose_.ranking_budget) break;
            const Candidates tiers = candidates_for(result_.findings[target], context_, {});
            if (tiers.empty() || tiers.front().empty()) continue;
            const Trial& witness = *witnesses_[target];
            const Rehearsed after = rehearsal_.run(witness, tiers.front().front());
            gains[target] = std::ranges::count_if(targets, [&](size_t other) {
                return finding_in(witness, identities_[other]) != nullptr &&
                       !after.faults.contains(identities_[other]);
            });
        }
        std::ranges::stable_sort(targets, std::greater{}, [&](size_t target) { return gains[target]; });
    }

    [[nodiscard]] const Cure* cure_of(size_t finding) const {
        const auto cures_it = [&](const Cure& cure) {
            return std::ranges::count(cure.findings, finding) > 0;
        };
        const auto found = std::ranges::find_if(cures_, cures_it);
        return found != cures_.end() ? &*found : nullptr;
    }

    [[nodiscard]] std::vector<Addition> plan(const Cure* without = nullptr) const {
        std::vector<Addition> all;
        for (const Cure& cure : cures_) {
            if (&cure != without) all = joined(std::move(all), cure.additions);
        }
        return all;
    }

    // What is left of the findings on all the launches, each with a launch that shows it. Empty if the
    // additions do harm on one.
    using Remains = std::map<FindingIdentity, std::pair<Finding, const Trial*>>;
    std::optional<Remains> remains_with(const std::vector<Addition>& additions) {
        Remains remains;
        for (const Trial* trial : launches_) {
            Rehearsed rehearsed = rehearsal_.run(*trial, additions);
            if (!rehearsed.is_harmless) return std::nullopt;
            for (auto& [identity, finding] : rehearsed.faults)
                remains.try_emplace(identity, std::move(finding), trial);
        }
        return remains;
    }

    // Among those that cure or turn the finding on this launch: the fewest findings left, then the fewest
    // cycles.
    std::optional<Candidate> best_step(const Finding& target, const Trial& trial,
                                       const std::vector<Addition>& earlier) {
        if (!target.missing_order) return std::nullopt;
        for (const std::vector<Candidate>& tier : candidates_for(target, context_, earlier)) {
            const Candidate* best = nullptr;
            std::pair<size_t, uint64_t> least;
            for (const Candidate& candidate : tier) {
                const Rehearsed after = rehearsal_.run(trial, joined(earlier, candidate),
                                                       purpose_.weighs_cycles && tier.size() > 1);
                const auto left = after.faults.find(FindingIdentity(target));
                const bool helps =
                    left == after.faults.end() || left->second.missing_order != target.missing_order;
                const std::pair cost(after.faults.size(), after.cycles);
                if (!after.is_harmless || !helps || (best != nullptr && least <= cost)) continue;
                best = &candidate;
                least = cost;
            }
            if (best != nullptr) return *best;
        }
        return std::nullopt;
    }

    void add_cure(size_t target) {
        const FindingIdentity& identity = identities_[target];
        if (cures_.empty()) remains_ = {{identity, {result_.findings[target], witnesses_[target]}}};
        std::optional<Remains> remains = remains_;
        Cure cure{{}, {target}};
        for (int steps = 0; remains->contains(identity); ++steps) {
            const auto& [finding, trial] = remains->at(identity);
            const auto step = steps < kMostStepsOfOneFix
                                  ? best_step(finding, *trial, joined(plan(), cure.additions))
                                  : std::nullopt;
            if (!step) return;
            cure.additions = joined(std::move(cure.additions), *step);
            remains = remains_with(joined(plan(), cure.additions));
            if (!remains) return;
        }
        if (cure.additions.empty()) return;
        for (size_t other = 0; other < identities_.size(); ++other) {
            const bool was_rehearsed = std::ranges::count(launches_, witnesses_[other]) > 0;
            if (other != target && was_rehearsed && cure_of(other) == nullptr &&
                !remains->contains(identities_[other]))
                cure.findings.push_back(other);
        }
        cures_.push_back(std::move(cure));
        remains_ = std::move(*remains);
    }

    // Later changes may do an earlier one's work as well. Its findings then go to the next that does it.
    void drop_needless_cures() {
        for (size_t i = 0; i + 1 < cures_.size() && has_budget();) {
            const std::vector<Addition> rest = plan(&cures_[i]);
            const size_t root = cures_[i].findings.front();
            const bool is_needed = rehearsal_.run(*witnesses_[root], rest).faults.contains(identities_[root]);
            const std::optional<Remains> remains = is_needed ? std::nullopt : remains_with(rest);
            if (!remains || remains->size() > remains_.size()) {
                ++i;
                continue;
            }
            const std::vector<size_t> orphans = cures_[i].findings;
            cures_.erase(cures_.begin() + static_cast<ptrdiff_t>(i));
            const auto heir = std::find_if(cures_.begin(), cures_.end() - 1, [&](const Cure& cure) {
                return rehearsal_.run(*witnesses_[root], plan(&cure)).faults.contains(identities_[root]);
            });
            heir->findings.insert(heir->findings.end(), orphans.begin(), orphans.end());
        }
    }

    void write_down(const Cure& cure) {
        const bool can_be_made =
            !result_.obstacle && std::ranges::all_of(cure.additions, [&](const Addition& addition) {
                return texts_.is_editable(addition.file);
            });
        Insertions edits;
        std::vector<std::string> descriptions;
        for (const Addition& addition : cure.additions) {
            std::ranges::move(addition.insertions(texts_), std::back_inserter(edits));
            descriptions.push_back(addition.description(texts_));
        }
        for (const size_t index : cure.findings) {
            Finding& finding = result_.findings[index];
            if (cure.findings.size() > 1) finding.cause = static_cast<int>(&cure - cures_.data()) + 1;
            if (!can_be_made) continue;
            finding.edits = edits;
            finding.proposal = fmt::format("{}", fmt::join(descriptions, ", and "));
        }
    }

    // A root takes the place of the first of its findings that is as severe.
    void put_roots_first() {
        for (const Cure& cure : cures_) {
            size_t first = cure.findings.front();
            for (const size_t index : cure.findings) {
                if (result_.findings[index].severity == result_.findings[first].severity)
                    first = std::min(first, index);
            }
            std::swap(result_.findings[first], result_.findings[cure.findings.front()]);
            std::swap(witnesses_[first], witnesses_[cure.findings.front()]);
        }
    }

    const Trials& trials_;
    const Purpose& purpose_;
    KernelResult& result_;
    std::vector<const Trial*>& witnesses_;
    KernelTexts texts_;
    Rehearsal rehearsal_;
    FlagUses flags_;
    FixContext context_;
    std::vector<FindingIdentity> identities_;  // by finding
    std::vector<const Trial*> launches_;
    std::vector<Cure> cures_;
    Remains remains_;
};

bool is_curable(const Finding& finding, Repairs repairs) {
    const bool is_wanted = finding.severity == Severity::Error || repairs == Repairs::WarningsToo;
    return is_wanted && finding.missing_order && !is_silenced(finding);
}

void plan_cures(const Trials& trials, Judgement& judgement, Repairs repairs, const Purpose& purpose) {
    std::vector<size_t> targets;
    for (size_t i = 0; i < judgement.witnesses.size(); ++i) {
        if (is_curable(judgement.result.findings[i], repairs) && judgement.witnesses[i]->finished())
            targets.push_back(i);
    }
    if (!targets.empty()) Planner(trials, judgement, purpose).run(std::move(targets));
}

}  // namespace

void propose_fixes(const Trials& trials, Judgement& judgement, Repairs repairs) {
    plan_cures(trials, judgement, repairs, kFixing);
}

void find_causes(const Kernel& kernel, const Space& space, KernelResult& result) {
    const auto is_target = [](const Finding& finding) { return is_curable(finding, Repairs::Errors); };
    if (std::ranges::count_if(result.findings, is_target) < 2 ||
        result.instructions * kEffortPerInstruction > kGrouping.ranking_budget)
        return;
    Trials trials(kernel, space);
    const Trial& first = trials.run({}, launch_limit(kDefaultBudget));
    if (first.effort > kGrouping.ranking_budget) return;
    Judgement judgement{result, std::vector(result.findings.size(), &first)};
    plan_cures(trials, judgement, Repairs::Errors, kGrouping);
    result.findings = std::move(judgement.result.findings);
    for (Finding& finding : result.findings) {
        finding.edits.clear();
        finding.proposal.clear();
    }
}

}  // namespace aicsim::sim
