#include "sim/explore/search.hpp"

#include <algorithm>

#include "sim/explore/addresses.hpp"
#include "sim/explore/steering.hpp"

namespace aicsim::sim {
namespace {

constexpr Effort kEffortPerLaunch = 1'000'000;
constexpr Effort kProbingPerLaunch = 2'000'000;
// A launch that takes a new branch, or has more blocks, may cost this many times more than another.
constexpr Effort kWorthOfNewGround = 6;
// However costly a kernel is, it gets this many launches.
constexpr size_t kFewestLaunches = 6;
constexpr int kMostRestarts = 4;

class Search {
public:
    Search(Trials& trials, int launches, AddressFinder* addresses)
        : trials_(trials), launches_(launches), addresses_(addresses) {}

    // Gives the space to start over in, if an address turns up.
    std::optional<Space> run(bool times_the_first) {
        const Effort limit = launch_limit(launches_);
        const Trial& first = times_the_first ? trials_.run_again({}, limit, true) : trials_.run({}, limit);
        take_in(first);
        if (wider_ || launches_ == 1 || first.ending == Trial::Ending::NeedsPeer) return wider_;
        const bool was_misled = !follow_leads();
        if (was_misled && !wider_) {
            trials_.prober().run_instructions_too(trials_.needs_values());
            follow_leads();
        }
        vary_what_gathers_read(first);
        return wider_;
    }

private:
    // False if a launch went another way than its dry probe, because it branches on what instructions
    // compute.
    bool follow_leads() {
        if (is_misleading(trials_.prober().run({}), trials_.all().front())) return false;
        bool was_misled = false;
        streams_ = {trials_.prober().run({}).calls.hash};
        for (const Lead& lead : find_leads(trials_, launches_ * kProbingPerLaunch)) {
            const std::optional<Effort> limit = limit_for(lead);
            if (!limit || wider_) continue;
            const Trial& trial = trials_.run(lead.probe->choice, *limit);
            streams_.insert(lead.probe->calls.hash);
            take_in(trial);
            was_misled |= is_misleading(*lead.probe, trial);
            if (was_misled && lead.tier > Tier::Blocks) break;
        }
        return !was_misled;
    }

    [[nodiscard]] bool is_misleading(const Probe& probe, const Trial& trial) const {
        return trials_.prober().is_dry() && !probe.was_cut_short && trial.runs_through() &&
               (!probe.has_ended || !probe.decisions.has_same_edges(trial.decisions) ||
                !std::ranges::equal(probe.decisions.comparisons, trial.decisions.comparisons, {},
                                    &Comparison::signs, &Comparison::signs) ||
                has_other_operands(probe, trial));
    }

    // On several cores the two come to a comparison in different orders.
    static bool has_other_operands(const Probe& probe, const Trial& trial) {
        return !std::ranges::equal(probe.decisions.comparisons, trial.decisions.comparisons,
                                   [](const Comparison& a, const Comparison& b) {
                                       return a.count != 1 || a.first[0] == b.first[0];
                                   });
    }

    [[nodiscard]] bool has_budget(Effort worth) const {
        const size_t count = trials_.all().size();
        return !trials_.out_of_time() && count < static_cast<size_t>(launches_) &&
               (trials_.effort() < launches_ * kEffortPerLaunch * worth || count < kFewestLaunches);
    }

    // Empty if it is not to be launched.
    [[nodiscard]] std::optional<Effort> limit_for(const Lead& lead) const {
        const Probe& probe = *lead.probe;
        const Effort worth = lead.tier <= Tier::Blocks ? kWorthOfNewGround : 1;
        const Effort limit = launch_limit(launches_);
        if (lead.tier == Tier::Seed && trials_.space().is_vouched_for(probe.choice) && !trials_.out_of_time())
            return limit;
        if (!has_budget(worth) || launched_.novelty_of(probe.decisions, probe.has_ended) < lead.novelty)
            return std::nullopt;
        // A small input that never ends is worth knowing of.
        if (probe.was_cut_short)
            return lead.tier <= Tier::NearValue ? std::optional(limit / 4) : std::nullopt;
        if (lead.novelty < Novelty::Equality && streams_.contains(probe.calls.hash)) return std::nullopt;
        if (lead.tier == Tier::NewEdge || lead.tier == Tier::Blocks) return limit * worth;
        return probe.calls.count * kEffortPerInstruction < limit / 2 ? std::optional(limit) : std::nullopt;
    }

    void take_in(const Trial& trial) {
        launched_.add(trial.decisions, trial.finished());
        if (addresses_ != nullptr && !wider_) wider_ = addresses_->widened(trials_, trial);
    }

    // No probe sees the indices that an instruction reads.
    void vary_what_gathers_read(const Trial& first) {
        if (std::ranges::none_of(first.visits, [](const auto& line) { return line.second.is_indexed; }))
            return;
        const Space& space = trials_.space();
        for (const InputKey& knob : first.knobs) {
            const InputKey step{knob.slot, InputKey::Field::Step};
            if (knob.field != InputKey::Field::Fill || space.is_real(knob)) continue;
            const Range* range = space.range(knob);
            for (const int64_t value :
                 {range != nullptr ? range->min : 0, range != nullptr ? range->max : 2}) {
                if (has_budget(kWorthOfNewGround))
                    trials_.run(space.with({}, knob, value), launch_limit(launches_));
            }
            if (has_budget(1) && space.is_free(step))
                trials_.run(space.with({}, step, 1), launch_limit(launches_));
        }
    }

    Trials& trials_;
    int launches_;
    AddressFinder* addresses_;
    Ground launched_;
    std::set<uint64_t> streams_;  // the hashes of the calls that launches have made
    std::optional<Space> wider_;
};

}  // namespace

Effort launch_limit(int launches) {
    return std::max(launches, kDefaultBudget) * kEffortPerLaunch / 3;
}

void search(Trials& trials, int launches, bool times_the_first) {
    AddressFinder addresses;
    for (int restarts = 0;; ++restarts) {
        std::optional<Space> wider =
            Search(trials, launches, restarts < kMostRestarts ? &addresses : nullptr).run(times_the_first);
        if (!wider) return;
        trials.start_over(std::move(*wider));
    }
}

}  // namespace aicsim::sim
