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
    return plain != kPlainValues.end() ? plain - kPlainValues.begin() : static_cast<uint64_t>(value);
}

// Less is better: first how telling the launch is, then how few and how small its changes are.
auto rank(const Trial& trial, const Finding& finding) {
    const Finding& seen = *sighting(trial, finding);
    std::vector<std::pair<InputKey, uint64_t>> changes;
    changes.reserve(trial.choice.values.size());
    for (const auto& [key, value] : trial.choice.values) changes.emplace_back(key, oddness(value));
    return std::tuple(trial.is_guess, seen.severity, !is_ordering_fault(seen, trial.result),
                      trial.ending == Trial::Ending::PastBudget, changes.size(), trial.choice.blocks,
                      changes);
}

class Shrinker {
public:
    Shrinker(Trials& trials, const Finding& finding, int& launches)
        : trials_(trials), finding_(finding), launches_(launches) {
        for (const Trial& trial : trials.all()) consider(trial);
    }

    const Trial& run() {
        const Space& space = trials_.space();
        for (const auto& [key, value] : Choice(best_->choice).values) {
            Choice fewer = best_->choice;
            fewer.values.erase(key);
            improves(fewer);
        }
        for (const auto& [key, value] : Choice(best_->choice).values) {
            if (best_->choice.values.contains(key) && value >= 0) lower(space, key, value);
        }
        return *best_;
    }

private:
    bool consider(const Trial& trial) {
        if (sighting(trial, finding_) == nullptr) return false;
        if (best_ != nullptr && rank(*best_, finding_) <= rank(trial, finding_)) return false;
        best_ = &trial;
        return true;
    }

    bool improves(const Choice& choice) {
        if (trials_.find(choice) == nullptr && (launches_-- <= 0 || trials_.out_of_time())) return false;
        return consider(trials_.run(choice, launch_limit(trials_.kernel().file.settings.launches())));
    }

    void lower(const Space& space, const InputKey& key, int64_t value) {
        for (const int64_t plain : kPlainValues) {
            if (plain == value || improves(space.with(best_->choice, key, plain))) return;
        }
        for (int64_t low = 4, high = value; high - low > 1;) {
            const int64_t middle = low + (high - low) / 2;
            (improves(space.with(best_->choice, key, middle)) ? high : low) = middle;
        }
    }

    Trials& trials_;
    const Finding& finding_;
    int& launches_;
    const Trial* best_ = nullptr;
};

}  // namespace

const Trial& simplest_witness(Trials& trials, const Finding& finding, int& launches) {
    return Shrinker(trials, finding, launches).run();
}

}  // namespace aicsim::sim
