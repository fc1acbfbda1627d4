#include "sim/explore/trials.hpp"

#include <algorithm>

#include "sim/launch/launch.hpp"
#include "sim/launch/watchdog.hpp"

namespace aicsim::sim {
namespace {

constexpr Effort kPerLaunch = 300'000;
constexpr Effort kPerFurtherBlock = 100'000;
// Decisions cost nothing, as compilers differ in how many they make. Their limit only ends an empty loop.
constexpr Effort kPerDecision = 20;
// A negative index is a mark such as -1. What lies far below is an overflow.
constexpr int64_t kLowestMark = -(1 << 16);

Trial::Ending ending_of(const KernelResult& result, bool past_budget) {
    if (!result.obstacle) return Trial::Ending::Finished;
    if (limit_reached != 0) return Trial::Ending::OutOfTime;
    if (past_budget || result.stopped_for(StopCause::PastBudget)) return Trial::Ending::PastBudget;
    if (result.stopped_for(StopCause::NeedsPeer)) return Trial::Ending::NeedsPeer;
    return result.stopped_for(StopCause::NothingRan) ? Trial::Ending::Idle : Trial::Ending::Failed;
}

bool changes_contents(const Choice& choice) {
    return std::ranges::any_of(choice.values, [](const auto& entry) { return entry.first.is_content(); });
}

// An invented index can send a gather into another tile.
void blame_indices(KernelResult& result, const SourceLine& indexed) {
    for (Finding& finding : result.findings) {
        finding.depends_on_data |=
            std::ranges::any_of(finding.locations, [&](const SourceLine& line) { return line == indexed; });
    }
}

Finding failure_of(const KernelResult& result) {
    Finding finding{.rule = std::string(kFailedLaunch),
                    .severity = Severity::Warning,
                    .message = result.obstacle->reason,
                    .args = result.args};
    if (result.obstacle->location) finding.locations.push_back(*result.obstacle->location);
    return finding;
}

}  // namespace

bool Trial::has(std::string_view rule) const {
    return std::ranges::find(result.findings, rule, &Finding::rule) != result.findings.end();
}

bool Trials::out_of_time() const {
    return limit_reached != 0;
}

const Trial* Trials::find(const Choice& choice) const {
    const auto found = index_.find(choice);
    return found != index_.end() ? &trials_[found->second] : nullptr;
}

const Trial& Trials::run(const Choice& choice, Effort limit) {
    const Trial* known = find(choice);
    return known != nullptr ? *known : run_again(choice, limit, false);
}

// Without its arithmetic a launch gives the same result, or fails.
const Trial& Trials::run_again(const Choice& choice, Effort limit, bool timed) {
    Trial trial = launch_once(choice, limit, timed, needs_values_);
    if (trial.ending == Trial::Ending::Failed && !needs_values_ && kernel_.file.settings.compute_values) {
        Trial computed = launch_once(choice, limit, timed, true);
        needs_values_ = computed.ending != Trial::Ending::Failed ||
                        computed.result.instructions != trial.result.instructions;
        trial = std::move(computed);
    }
    const auto [place, is_new] = index_.try_emplace(choice, trials_.size());
    return (is_new ? trials_.emplace_back() : trials_[place->second]) = std::move(trial);
}

void Trials::start_over(Space space) {
    space_ = std::move(space);
    prober_.emplace(kernel_, space_);
    trials_.clear();
    index_.clear();
    quantities_.clear();
    effort_ = 0;
}

// A kernel that takes a negative number for a mark does the same for another, or tests for just that one.
bool Trials::computes_with(const Choice& choice, const InputKey& negative) const {
    const Probe& probe = prober_->run(choice);
    return std::ranges::any_of(std::array{1, 64}, [&](int less) {
        const Probe& lower =
            prober_->run(space_.with_bits(choice, negative, space_.value(choice, negative) - less));
        return lower.calls.hash != probe.calls.hash && lower.decisions.has_same_edges(probe.decisions);
    });
}

bool Trials::is_guess(const Trial& trial) const {
    if (!trial.choice.nulls.empty() && trial.goes_astray()) return true;
    return std::ranges::any_of(trial.choice.values, [&](const auto& entry) {
        const InputKey& key = entry.first;
        const Wide value = space_.value(trial.choice, key);
        if (space_.is_modest(key, value)) return false;
        if (trial.goes_astray()) return true;
        return is_quantity(key) && (value > 0 || value < kLowestMark || computes_with(trial.choice, key));
    });
}

Trial Trials::launch_once(const Choice& choice, Effort limit, bool timed, bool with_values) {
    Trial trial{.choice = choice};
    Meter meter(limit, with_values);
    Launched launched = [&] {
        const DecisionRecorder recorder(trial.decisions, limit / kPerDecision, kPastBudget);
        return launch(kernel_, space_.inputs(choice),
                      {.blocks = space_.blocks(choice),
                       .timed = timed,
                       .needs_values = with_values,
                       .observers = {&meter},
                       .inspection = timed ? kernel_.file.settings.inspection : Inspection(),
                       .filled_bytes_limit = limit,
                       .checker_effort = &meter.checker_effort()});
    }();
    space_.learn_types(launched.element_types);
    trial.result = std::move(launched.result);
    trial.ending = ending_of(trial.result, launched.filled_bytes > limit);
    if (trial.ending == Trial::Ending::Failed || trial.ending == Trial::Ending::PastBudget) {
        trial.result.findings.push_back(failure_of(trial.result));
    }
    trial.effort =
        kPerLaunch + (trial.result.blocks - 1) * kPerFurtherBlock + meter.effort() + launched.filled_bytes;
    if (trial.ending == Trial::Ending::PastBudget) trial.effort = std::max(trial.effort, limit);
    trial.knobs = space_.knobs_among(launched.consulted);
    trial.followed_addresses = std::move(launched.followed_addresses);
    trial.misses_gm = launched.misses_gm;
    trial.meets_the_unmodelled =
        trial.ending == Trial::Ending::Failed && trial.result.stopped_for(StopCause::Unsupported);
    trial.stores_to_gm = meter.has_stored_to_gm();
    trial.has_wild_ids = meter.has_wild_ids();
    for (isa::SiteId site = 0; site < meter.sites().size(); ++site) {
        const auto& [mnemonic, visits] = meter.sites()[site];
        if (mnemonic.empty()) continue;
        const SourceLine& line = kernel_.sources->locate(site, mnemonic);
        trial.visits[line].add(visits);
        if (!visits.is_indexed || !changes_contents(choice)) continue;
        blame_indices(trial.result, line);
        trial.led_by_varied_indices.insert(line);
    }
    // A launch that must run to its end leaves the others their budget.
    effort_ += limit == kUnlimited ? kPerLaunch : trial.effort;
    return trial;
}

}  // namespace aicsim::sim
