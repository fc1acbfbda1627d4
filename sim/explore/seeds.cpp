#include "sim/explore/seeds.hpp"

#include <algorithm>

namespace aicsim::sim {
namespace {

using Field = InputKey::Field;
using SeedValue = std::function<std::optional<int64_t>(const InputKey&)>;

constexpr int64_t kSmallShape = 16;
constexpr std::array<int64_t, 4> kLargeValues{1024, 4131, 1034, 16549};
// A probe with fewer events is as good to go on from as any cheaper one.
constexpr uint64_t kAffordableEvents = 3000;

Choice seed_of(const Space& space, const Probe& first, const SeedValue& value_for) {
    Choice choice;
    for (const InputKey& knob : first.knobs) {
        const std::optional<int64_t> value = space.is_real(knob) ? std::nullopt : value_for(knob);
        if (value) choice = space.with(choice, knob, *value);
    }
    return choice;
}

// In a struct that is copied in pieces, a 1 in each piece makes huge members.
SeedValue one_in_every(const Space& space, uint64_t bytes) {
    return [&space, bytes](const InputKey& knob) -> std::optional<int64_t> {
        const bool is_in_pieces = knob.is_content() && space.is_untyped(knob) &&
                                  isa::size_of(space.type_of({knob.slot, Field::Fill})) < bytes;
        if (!is_in_pieces) return std::nullopt;
        return knob.field > Field::Step && space.span_of(knob).first % bytes == 0 ? 1 : 0;
    };
}

std::vector<Choice> seed_choices(const Space& space, const Probe& first) {
    std::vector<Choice> choices;
    for (const bool is_high : {false, true}) {
        Choice& ends = choices.emplace_back();
        for (const InputKey& knob : first.knobs) {
            const Range* range = space.range(knob);
            if (range == nullptr) continue;
            ends = space.is_real(knob) ? space.with_real(ends, knob, is_high ? range->high : range->low)
                                       : space.with(ends, knob, is_high ? range->max : range->min);
        }
    }
    for (const int blocks : space.other_blocks()) choices.push_back({.blocks = blocks});
    choices.push_back(seed_of(space, first, [](const InputKey& knob) {
        return knob.field == Field::Shape ? std::optional(kSmallShape) : std::nullopt;
    }));
    for (const uint64_t bytes : {4, 8}) choices.push_back(seed_of(space, first, one_in_every(space, bytes)));
    for (const int64_t value : {1, 0, 64})
        choices.push_back(seed_of(space, first, [value](const InputKey&) { return value; }));
    return choices;
}

// Invented shapes are large. Where that is costly, a smaller probe that reaches as much stands in.
const Probe* affordable_root(const std::vector<const Probe*>& seeds) {
    const Probe* root = seeds.front();
    for (const Probe* seed : seeds) {
        if (root->has_ended && root->decisions.events < kAffordableEvents) break;
        if (!seed->has_ended || seed->choice.blocks) continue;
        const bool is_cheaper = seed->decisions.events < root->decisions.events;
        if (root->has_ended ? is_cheaper && seed->decisions.covers(root->decisions) : seed->calls.count > 0)
            root = seed;
    }
    return root;
}

}  // namespace

void add_seeds(Frontier& frontier) {
    Prober& prober = frontier.trials().prober();
    std::vector<const Probe*> seeds{&prober.run({})};
    for (const Choice& choice : seed_choices(frontier.space(), *seeds.front())) {
        const Probe* seed = &prober.run(choice);
        if (std::ranges::count(seeds, seed) == 0) seeds.push_back(seed);
    }
    const Probe* root = affordable_root(seeds);
    frontier.add_seed(*root);
    for (const Probe* seed : seeds) {
        if (seed != root) frontier.add_seed(*seed);
    }
}

void grow_together(Frontier& frontier, const Probe& base, const std::vector<InputKey>& knobs) {
    const Space& space = frontier.space();
    for (const int64_t value : kLargeValues) {
        if (knobs.size() < 2 || frontier.open_branches(base).empty()) return;
        Choice choice = base.choice;
        for (const InputKey& knob : knobs) choice = space.with(choice, knob, value);
        const Probe* probe = frontier.glance(choice, base);
        if (probe != nullptr && frontier.ground().novelty_of(probe->decisions, false) >= Novelty::Equality)
            frontier.consider(probe, base, Boldness::Modest);
    }
}

}  // namespace aicsim::sim
