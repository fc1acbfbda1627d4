#include "sim/explore/mixtures.hpp"

#include <algorithm>
#include <random>

namespace aicsim::sim {
namespace {

constexpr int kDeepestMixture = 4;
constexpr int kMostMixedBases = 8;
constexpr size_t kMostCombinations = 1500;
constexpr int kMostChangesOfTrips = 6;
constexpr int kMostShuffles = 300;

}  // namespace

void Mixer::mix() {
    bases_ = frontier_.bases().size();
    take_new_changes();
    combine();
    shuffle_unseen_inputs();
}

void Mixer::take_new_changes() {
    if (mixtures_.empty()) mixtures_.push_back({frontier_.bases().front().probe, 0});
    const std::vector<Change>& all = frontier_.changes();
    for (const bool of_branches : {true, false}) {
        for (const Change& change : std::span(all).subspan(changes_seen_)) {
            if ((change.novelty >= Novelty::Equality) != of_branches || !change.to->has_ended) continue;
            if (!of_branches && changes_of_trips_++ >= kMostChangesOfTrips) break;
            if (signatures_.insert(path_signature(change.to->decisions)).second || of_branches)
                mixtures_.push_back({change.to, 1});
            if (differences_.insert(applied(mixtures_.front().probe->choice, change, Merging::Values)).second)
                changes_.push_back(change);
        }
    }
    changes_seen_ = all.size();
}

Choice Mixer::applied(Choice choice, const Change& change, Merging merging) const {
    const Space& space = frontier_.space();
    const Choice& from = change.from->choice;
    const Choice& to = change.to->choice;
    std::map<InputKey, int64_t> touched = to.values;
    touched.insert(from.values.begin(), from.values.end());
    for (const auto& [key, unused] : touched) {
        const Wide before = space.value(from, key), after = space.value(to, key);
        if (before == after) continue;
        const Wide turned = before ^ after;
        const bool is_word =
            merging == Merging::Bits && !space.is_real(key) && !frontier_.trials().is_quantity(key);
        choice = space.with_bits(choice, key,
                                 is_word ? (space.value(choice, key) & ~turned) | (after & turned) : after);
    }
    for (const size_t slot : to.nulls) {
        if (!from.nulls.contains(slot)) choice.nulls.insert(slot);
    }
    if (to.blocks != from.blocks) choice.blocks = to.blocks;
    return choice;
}

void Mixer::try_mixture(const Choice& choice, const Mixture& from, Boldness boldness) {
    const Probe* probe =
        boldness == Boldness::Bold ? frontier_.glance(choice, *from.probe) : frontier_.probe(choice);
    if (probe == nullptr) return;
    const Novelty novelty = frontier_.consider(probe, *from.probe, boldness);
    if (!probe->has_ended || (boldness == Boldness::Bold && novelty == Novelty::None) ||
        !signatures_.insert(path_signature(probe->decisions)).second)
        return;
    frontier_.add_lead(probe, Tier::Mixture);
    if (novelty >= Novelty::Equality) return;
    mixtures_.push_back({probe, from.depth + 1});
    // An input that is read on one path may decide a branch that only another path comes to.
    const auto is_new_pairing = [&](const SourceLine& branch) {
        return std::ranges::count_if(probe->knobs, [&](const InputKey& knob) {
                   return pairings_.emplace(branch, knob).second;
               }) > 0;
    };
    if (std::ranges::count_if(frontier_.opaque_branches(*probe), is_new_pairing) > 0 &&
        mixed_bases_++ < kMostMixedBases)
        frontier_.add_base(*probe);
}

// All pairs come before any three, and the newest code first.
void Mixer::combine() {
    for (int depth = 1; depth < kDeepestMixture; ++depth) {
        for (size_t mixture = mixtures_.size(); mixture-- > 0;) {
            const Mixture from = mixtures_[mixture];
            for (size_t change = 0; change < changes_.size() && from.depth == depth; ++change) {
                if (has_found_more() || !frontier_.can_probe() || combined_.size() >= kMostCombinations)
                    return;
                if (!combined_.emplace(mixture, change).second) continue;
                for (const Merging merging : {Merging::Values, Merging::Bits})
                    try_mixture(applied(from.probe->choice, changes_[change], merging), from,
                                Boldness::Modest);
            }
        }
    }
}

// Tests of floats, booleans and pointers that are joined with no branch between show nothing one by one.
void Mixer::shuffle_unseen_inputs() {
    const Space& space = frontier_.space();
    // The engine's output is the same in every library, which that of a distribution is not.
    std::mt19937 random(shuffles_);
    for (; shuffles_ < kMostShuffles && !has_found_more() && frontier_.can_probe(); ++shuffles_) {
        const Mixture from = mixtures_[random() % mixtures_.size()];
        const std::set<SourceLine> open = frontier_.opaque_branches(*from.probe);
        if (open.empty()) continue;
        Choice choice = from.probe->choice;
        for (const InputKey& knob : from.probe->knobs) {
            if (space.type_of(knob) == isa::Type::Bool) choice = space.with(choice, knob, random() % 2);
            if (!space.is_real(knob) || knob.field == InputKey::Field::Fill) continue;
            const std::vector<Choice> choices = floats_.choices(space, choice, knob, open);
            choice = choices[random() % choices.size()];
        }
        for (size_t slot = 0; slot < space.signature().slots.size(); ++slot) {
            if (space.may_be_null(slot) && random() % 3 == 0) choice.nulls.insert(slot);
        }
        const Probe* probe = choice != from.probe->choice ? frontier_.glance(choice, *from.probe) : nullptr;
        if (probe == nullptr || frontier_.ground().novelty_of(probe->decisions, false) < Novelty::Equality)
            continue;
        // A pointer stays null only if the kernel asks.
        for (const size_t slot : std::set(choice.nulls)) {
            Choice fewer = choice;
            fewer.nulls.erase(slot);
            const Probe* without = frontier_.glance(fewer, *from.probe);
            if (without != nullptr && without->decisions.has_same_path(probe->decisions)) choice = fewer;
        }
        try_mixture(choice, from, Boldness::Bold);
    }
}

}  // namespace aicsim::sim
