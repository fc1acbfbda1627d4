#include "sim/explore/shrink.hpp"

#include <algorithm>

#include "sim/explore/evidence.hpp"
#include "sim/explore/search.hpp"

namespace aicsim::sim {
namespace {

// Zero is the least likely size in real use, so it comes after the small ones.
constexpr std::array<int64_t, 5> kPlainValues{1, 2, 3, 4, 0};

uint64_t oddness(int64_t value) {
    const auto* plain = std::ranges::find(kPlainValues, value);
    if (plain != kPlainValues.end()) return plain - kPlainValues.begin();
    return value > 0 ? value : uint64_t{INT64_MAX} + (0 - static_cast<uint64_t>(value)) / 2;
}

class Shrinker {
public:
    Shrinker(Trials& trials, const FindingIdentity& identity, Effort& budget)
        : trials_(trials), space_(trials.space()), identity_(identity), budget_(budget) {
        for (const Trial& trial : trials.all()) consider(trial);
    }

    const Trial& run() {
        if (budget_ == 0) return *best_;
        drop_idle_changes();
        drop_changes();
        if (space_.invents_blocks(best_->choice)) {
            Choice two = best_->choice;
            two.blocks = 2;
            improves(two);
        }
        for (const auto& [key, value] : Choice(best_->choice).values) {
            if (best_->choice.values.contains(key)) lower(key);
        }
        drop_changes();
        return *best_;
    }

private:
    // Less is better: first how telling the launch is, then how few and how small its changes are.
    [[nodiscard]] auto rank(const Trial& trial, const Finding& seen) const {
        std::vector<std::pair<InputKey, uint64_t>> changes;
        changes.reserve(trial.choice.values.size());
        for (const auto& [key, value] : trial.choice.values) changes.emplace_back(key, oddness(value));
        const bool is_bold = !space_.is_modest(trial.choice);
        return std::tuple(
            trials_.is_guess(trial), seen.severity, !is_ordering_fault(seen, trial), is_bold,
            !trial.stores_to_gm &&
                std::ranges::any_of(changes, &InputKey::is_content, &std::pair<InputKey, uint64_t>::first),
            trial.ending == Trial::Ending::PastBudget, trial.choice.changes(), trial.choice.blocks, changes);
    }

    bool consider(const Trial& trial) {
        const Finding* seen = finding_in(trial, identity_);
        if (seen == nullptr ||
            (best_ != nullptr && rank(*best_, *finding_in(*best_, identity_)) <= rank(trial, *seen)))
            return false;
        best_ = &trial;
        return true;
    }

    bool improves(const Choice& choice) {
        if (const Trial* known = trials_.find(choice)) return consider(*known);
        if (budget_ == 0 || trials_.out_of_time()) return false;
        // A shorter command is worth a longer launch, but a smaller number is not.
        const bool is_shorter = choice.changes() < best_->choice.changes();
        const Effort limit = launch_limit(trials_.kernel().file.settings.launches()) / (is_shorter ? 2 : 16);
        const Trial& trial = trials_.run(choice, std::max(limit, best_->effort * 5 / 4));
        budget_ -= std::min(budget_, trial.effort);
        return consider(trial);
    }

    [[nodiscard]] static std::vector<Choice> with_one_less(const Choice& choice) {
        std::vector<Choice> fewer;
        for (const auto& [key, value] : choice.values) fewer.emplace_back(choice).values.erase(key);
        for (const size_t slot : choice.nulls) fewer.emplace_back(choice).nulls.erase(slot);
        if (choice.blocks) fewer.emplace_back(choice).blocks.reset();
        return fewer;
    }

    // Probes show which make no difference to the calls at all, so one launch confirms them together.
    void drop_idle_changes() {
        if (best_->choice.values.size() < 3) return;
        const Probe& shown = trials_.prober().run(best_->choice);
        Choice choice = best_->choice;
        for (const auto& [key, value] : shown.choice.values) {
            Choice fewer = choice;
            fewer.values.erase(key);
            if (trials_.prober().run(fewer, shown.decisions.events + 1).calls.hash == shown.calls.hash)
                choice = fewer;
        }
        improves(choice);
    }

    void drop_changes() {
        for (size_t next = 0; next < best_->choice.changes();) {
            if (!improves(with_one_less(best_->choice)[next])) ++next;
        }
    }

    void lower(const InputKey& key) {
        const Wide value = space_.value(best_->choice, key);
        if (space_.is_real(key)) return;
        for (const int64_t plain : kPlainValues) {
            if (plain == value || improves(space_.with(best_->choice, key, plain))) return;
        }
        if (value < 0 && improves(space_.with_bits(best_->choice, key, -1))) return;
        if (!trials_.is_quantity(key)) clear_bits(key);
        for (Wide low = 4, high = space_.value(best_->choice, key); high - low > 1 && may_lower(key, high);) {
            const Wide middle = low + (high - low) / 2;
            (improves(space_.with_bits(best_->choice, key, middle)) ? high : low) = middle;
        }
    }

    // A key that is only compared for equality has no smaller value, which a probe shows at once.
    bool may_lower(const InputKey& key, Wide value) {
        if (trials_.is_quantity(key)) return true;
        const Probe& shown = trials_.prober().run(best_->choice);
        return trials_.prober().run(space_.with_bits(best_->choice, key, value - 1)).calls.hash ==
               shown.calls.hash;
    }

    // Of a word of flags.
    void clear_bits(const InputKey& key) {
        const Probe& shown = trials_.prober().run(best_->choice);
        Wide value = space_.value(best_->choice, key);
        for (int bit = isa::bits_of(space_.type_of(key)); value > 0 && bit-- > 0;) {
            const Wide fewer = value & ~(Wide{1} << bit);
            const Choice choice = space_.with_bits(best_->choice, key, fewer);
            if (fewer != value &&
                trials_.prober().run(choice, 2 * shown.decisions.events).calls.hash == shown.calls.hash)
                value = fewer;
        }
        improves(space_.with_bits(best_->choice, key, value));
    }

    Trials& trials_;
    const Space& space_;
    const FindingIdentity& identity_;
    Effort& budget_;
    const Trial* best_ = nullptr;
};

}  // namespace

const Finding* finding_in(const Trial& trial, const FindingIdentity& identity) {
    const Finding* worst = nullptr;
    for (const Finding& seen : trial.result.findings) {
        if (seen.rule != identity.rule || (worst != nullptr && seen.severity >= worst->severity)) continue;
        const auto is_cited = [&](const CallChain& chain) { return chain.front() == seen.locations.front(); };
        const bool may_match = seen.locations.empty() || std::ranges::any_of(identity.chains, is_cited);
        if (may_match && FindingIdentity(seen) == identity) worst = &seen;
    }
    return worst;
}

const Trial& simplest_witness(Trials& trials, const FindingIdentity& identity, Effort& budget) {
    return Shrinker(trials, identity, budget).run();
}

}  // namespace aicsim::sim
