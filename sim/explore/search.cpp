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
// By tier, in per cent of the budget.
constexpr std::array<Effort, 8> kShares{20, 300, 60, 60, 20, 30, 10, 10};
// However costly a kernel is, it gets this many launches.
constexpr size_t kFewestLaunches = 6;
constexpr int kMostRestarts = 4;

// A crash after the last call tells a launch from one that makes the same calls.
std::pair<uint64_t, bool> stream_of(const Probe& probe) {
    return {probe.calls.hash, probe.has_ended};
}

class Search {
public:
    Search(Trials& trials, int launches, AddressFinder* addresses)
        : trials_(trials), launches_(launches), addresses_(addresses) {}

    // Gives the space to start over in, if an address turns up.
    std::optional<Space> run(bool times_the_first) {
        const Effort limit = launch_limit(launches_);
        const Trial& first = times_the_first ? trials_.run_again({}, limit, true) : trials_.run({}, limit);
        take_in(first);
        if (wider_ || launches_ == 1) return wider_;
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
        streams_ = {stream_of(trials_.prober().run({}))};
        const Leads leads = find_leads(trials_, launches_ * kProbingPerLaunch);
        for (const Lead& lead : leads.probed) {
            const std::optional<Effort> limit = limit_for(lead);
            if (!limit || wider_) continue;
            const Trial& trial = launch_for(lead.tier, lead.probe->choice, *limit);
            streams_.insert(stream_of(*lead.probe));
            take_in(trial);
            was_misled |= is_misleading(*lead.probe, trial);
            if (was_misled && lead.tier > Tier::Blocks) break;
        }
        for (const Choice& choice : leads.with_many_blocks) {
            if (!was_misled && !wider_ && has_budget(Tier::Blocks))
                take_in(launch_for(Tier::Blocks, choice, launch_limit(launches_)));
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

    // Each tier has effort of its own, so that costly new code leaves room for a loop of no trips.
    [[nodiscard]] bool has_budget(Tier tier) const {
        const size_t count = trials_.all().size();
        const Effort budget = launches_ * kEffortPerLaunch * kShares.at(isa::index_of(tier)) / 100;
        const size_t most = launches_ - (tier == Tier::NewEdge  ? launches_ / 4
                                         : tier == Tier::Blocks ? 0
                                                                : launches_ / 40);
        return !trials_.out_of_time() && count < most &&
               (spent_.at(isa::index_of(tier)) < budget || count < kFewestLaunches);
    }

    const Trial& launch_for(Tier tier, const Choice& choice, Effort limit) {
        const Effort before = trials_.effort();
        const Trial& trial = trials_.run(choice, limit);
        spent_.at(isa::index_of(tier)) += trials_.effort() - before;
        return trial;
    }

    // Empty if it is not to be launched.
    [[nodiscard]] std::optional<Effort> limit_for(const Lead& lead) const {
        const Probe& probe = *lead.probe;
        const Effort limit = launch_limit(launches_);
        if (lead.tier == Tier::Seed && trials_.space().is_vouched_for(probe.choice) && !trials_.out_of_time())
            return limit;
        if (!has_budget(lead.tier) || launched_.novelty_of(probe.decisions, probe.has_ended) < lead.novelty)
            return std::nullopt;
        // A small input that never ends is worth knowing of.
        if (probe.was_cut_short)
            return lead.tier <= Tier::NearValue ? std::optional(limit / 4) : std::nullopt;
        if (lead.novelty < Novelty::Equality && streams_.contains(stream_of(probe))) return std::nullopt;
        if (lead.tier == Tier::NewEdge || lead.tier == Tier::Blocks) return limit * kWorthOfNewGround;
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
                if (has_budget(Tier::Blocks))
                    launch_for(Tier::Blocks, space.with({}, knob, value), launch_limit(launches_));
            }
            if (has_budget(Tier::FarValue) && space.is_free(step))
                launch_for(Tier::FarValue, space.with({}, step, 1), launch_limit(launches_));
        }
    }

    Trials& trials_;
    int launches_;
    AddressFinder* addresses_;
    std::array<Effort, kShares.size()> spent_{};
    Ground launched_;
    std::set<std::pair<uint64_t, bool>> streams_;  // of the launches so far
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
