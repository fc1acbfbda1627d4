#include "sim/explore/busy_start.hpp"

#include <algorithm>

#include "sim/explore/addresses.hpp"
#include "sim/explore/search.hpp"
#include "sim/simulate.hpp"

namespace aicsim::sim {
namespace {

bool ran_little(const KernelResult& result) {
    if (result.obstacle) return result.stopped_for(StopCause::NothingRan);
    return result.findings.empty() && result.coverage.is_below(kDefaultMinCoverage);
}

}  // namespace

bool needs_better_start(const Launched& launched) {
    return !launched.consulted.empty() &&
           (ran_little(launched.result) || launched.misses_gm || launched.result.obstacle);
}

std::optional<Space> find_busy_start(const Kernel& kernel, const Space& space, const Launched& first) {
    Trials trials(kernel, space);
    if (trials.out_of_time()) return std::nullopt;
    if (!ran_little(first.result))
        return AddressFinder().widened(trials, trials.run({}, launch_limit(kDefaultBudget)));

    search(trials, kDefaultBudget);
    const auto reach = [](const KernelResult& result) {
        return result.obstacle ? 0 : result.coverage.reached.size() + 1;
    };
    const Trial* best = nullptr;
    for (const Trial& trial : trials.all()) {
        const bool is_plain =
            !trial.choice.blocks && trial.choice.nulls.empty() && trials.space().is_modest(trial.choice);
        if (!is_plain || reach(trial.result) <= reach(first.result)) continue;
        if (best == nullptr ||
            std::pair(best->visits.size(), trial.effort) < std::pair(trial.visits.size(), best->effort))
            best = &trial;
    }
    return best != nullptr ? std::optional(trials.space().starting_from(best->choice)) : std::nullopt;
}

}  // namespace aicsim::sim
