#include "sim/explore/survey.hpp"

#include <algorithm>

#include "sim/explore/bit_solver.hpp"

namespace aicsim::sim {
namespace {

using Field = InputKey::Field;

// Odd, and large enough to move a count of tiles.
constexpr int64_t kFarValue = 517, kVeryFarValue = 16549;
constexpr int kAttemptsPerGoal = 4;
constexpr size_t kLongestPursuit = 24;
// Further entries of a table are moved only if the table as a whole decides something.
constexpr int kEntriesAlwaysMoved = 16;
constexpr size_t kMostHiddenFloats = 32;
// A branch may lie behind a long loop.
constexpr int kMostLongProbes = 2;
constexpr uint64_t kEventsOfALongProbe = 3'000'000;

void note_moved(const Probe& base, const Probe& sample, std::set<PointId>& moved) {
    for (const Comparison& before : base.decisions.comparisons) {
        const Comparison* after = sample.decisions.find(before.id);
        if (after == nullptr || after->first != before.first) moved.insert(before.id);
    }
}

// It changes what the calls do, or how often a loop goes round, with no decision made the other way.
bool acts_as_quantity(const Probe& base, const Probe& sample) {
    if (sample.was_cut_short) return !base.was_cut_short;
    if (sample.calls.hash == base.calls.hash || !sample.decisions.has_same_edges(base.decisions))
        return false;
    return sample.calls.count != base.calls.count || sample.decisions.has_same_path(base.decisions);
}

bool is_entry(const InputKey& key) {
    return key.field == Field::Element || key.field == Field::Member;
}

}  // namespace

std::vector<Response> Surveyor::survey(const Base& base) {
    const Probe& from = *base.probe;
    const Space& space = frontier_.space();
    std::vector<InputKey> knobs = from.knobs;
    std::ranges::stable_partition(knobs, std::not_fn(is_entry));
    std::vector<Response> responses;
    std::map<size_t, int> entries_moved;
    std::set<size_t> deciding;
    for (const InputKey& knob : knobs) {
        if (space.is_real(knob)) continue;
        if (is_entry(knob) && entries_moved[knob.slot]++ >= kEntriesAlwaysMoved &&
            !deciding.contains(knob.slot))
            continue;
        Response response = move_integer(from, knob);
        if (entries_moved[knob.slot] <= kEntriesAlwaysMoved || !is_entry(knob)) add_ladder(from, knob);
        if (response.moved.empty()) continue;
        deciding.insert(knob.slot);
        responses.push_back(std::move(response));
    }
    // One entry makes a plainer command than a whole table of that value.
    std::ranges::stable_partition(responses,
                                  [](const Response& one) { return one.knob.field != Field::Fill; });
    for (const Response& response : responses) aim(base, response, Aiming::AtOpenBranches);

    const std::set<SourceLine> open = frontier_.open_branches(from);
    for (const InputKey& knob : knobs) {
        if (!space.is_real(knob) || (knob.is_content() && frontier_.opaque_branches(from).empty())) continue;
        if (knob.field == Field::Fill && move_float(from, knob, open)) deciding.insert(knob.slot);
        const bool is_worth_it =
            is_entry(knob) ? deciding.contains(knob.slot) && entries_moved[knob.slot]++ < kEntriesAlwaysMoved
                           : knob.field == Field::Value;
        if (is_worth_it) move_float(from, knob, open);
    }
    for (size_t slot = 0; slot < space.signature().slots.size() && !open.empty(); ++slot) {
        if (!space.may_be_null(slot)) continue;
        Choice choice = from.choice;
        choice.nulls.insert(slot);
        frontier_.consider(frontier_.glance(choice, from), from, Boldness::Bold);
    }
    // What a wholly different value opened, some bit of it may open alone.
    for (const Response& response : responses) {
        for (const Probe* sample : response.samples) {
            if (frontier_.ground().novelty_of(sample->decisions, false) < Novelty::Equality) continue;
            if (space.value(sample->choice, response.knob) != -1)
                flip_each_bit(frontier_, from, response.knob);
            frontier_.consider(sample, from, Boldness::Bold);
        }
    }
    return responses;
}

Response Surveyor::move_integer(const Probe& base, const InputKey& knob) {
    const Space& space = frontier_.space();
    const Range* range = space.range(knob);
    const Wide value = space.value(base.choice, knob);
    const isa::Type type = space.type_of(knob);
    Response response{knob};
    const auto sample = [&](const Choice& choice, Boldness boldness) {
        const Probe* probe = choice != base.choice ? frontier_.glance(choice, base) : nullptr;
        if (probe == nullptr || std::ranges::count(response.samples, probe) > 0) return;
        response.samples.push_back(probe);
        note_moved(base, *probe, response.moved);
        if (type != isa::Type::Bool && acts_as_quantity(base, *probe)) frontier_.trials().note_quantity(knob);
        if (boldness == Boldness::Modest) frontier_.consider(probe, base, boldness);
    };
    const Wide step = range != nullptr ? range->step : 1;
    sample(space.with_bits(base.choice, knob,
                           range != nullptr && value > range->max - step ? value - step : value + step),
           space.is_modest(knob, value + 1) ? Boldness::Modest : Boldness::Bold);
    sample(space.with(base.choice, knob, 0), Boldness::Modest);
    if (range != nullptr) {
        for (const int64_t end : {range->min, range->max})
            sample(space.with(base.choice, knob, end), Boldness::Modest);
    } else if (knob.field != Field::Step) {
        const bool is_signed = isa::is_signed_integer(type);
        if (is_signed) sample(space.with_bits(base.choice, knob, -1), Boldness::Bold);
        const Wide magnitudes = (Wide{1} << (isa::bits_of(type) - (is_signed ? 1 : 0))) - 1;
        sample(space.with_bits(base.choice, knob, ~value & magnitudes), Boldness::Bold);
    }
    if (response.moved.empty()) return response;
    for (const int64_t other : {int64_t{1}, kFarValue})
        sample(space.with(base.choice, knob, other), Boldness::Modest);
    return response;
}

// A fault may turn on a number that no branch tests, such as an odd offset. These launches look for it.
void Surveyor::add_ladder(const Probe& base, const InputKey& knob) {
    if (!laddered_.insert(knob).second) return;
    const Space& space = frontier_.space();
    const auto add = [&](Tier tier, const InputKey& key, Wide value) {
        const Choice choice = space.with(base.choice, key, value);
        const Probe* probe =
            tier == Tier::FarValue ? frontier_.glance(choice, base) : frontier_.probe(choice);
        if (probe == nullptr || (tier == Tier::FarValue && probe->was_cut_short)) return;
        frontier_.consider(probe, base, Boldness::Modest);
        frontier_.add_lead(probe, tier);
    };
    if (const Range* range = space.range(knob)) {
        for (const int64_t end : {range->min, range->max}) add(Tier::Seed, knob, end);
    }
    const Tier near = is_entry(knob) ? Tier::Mixture : Tier::NearValue;
    const Range* range = space.range(knob);
    for (const Wide value :
         {space.value(base.choice, knob) + (range != nullptr ? range->step : 1), Wide{0}, Wide{1}})
        add(near, knob, value);
    if (is_entry(knob)) return;
    for (const int64_t value : {int64_t{2}, int64_t{3}, kFarValue, kVeryFarValue})
        add(Tier::FarValue, knob, value);
    const InputKey rise{knob.slot, Field::Step};
    if (knob.field == Field::Fill && space.is_free(rise)) add(Tier::FarValue, rise, 1);
}

bool Surveyor::move_float(const Probe& base, const InputKey& knob, const std::set<SourceLine>& open) {
    const bool is_new = laddered_.insert(knob).second;
    if (open.empty() && !is_new) return false;
    bool decides = false;
    for (const Choice& choice : floats_.choices(frontier_.space(), base.choice, knob, open)) {
        const Probe* probe = frontier_.glance(choice, base);
        if (probe == nullptr) break;
        frontier_.consider(probe, base, Boldness::Modest);
        decides |= !probe->decisions.has_same_edges(base.decisions);
        if (probe->calls.hash != base.calls.hash && probe->has_ended)
            frontier_.add_lead(probe, Tier::NearValue);
    }
    return decides;
}

void Surveyor::try_hidden_floats(const Base& base, const std::vector<Response>& responses) {
    const Probe& from = *base.probe;
    const Space& space = frontier_.space();
    if (frontier_.opaque_branches(from).empty()) return;
    std::set<InputKey> keys;
    for (const InputKey& knob : from.knobs) {
        const bool is_compared = std::ranges::count(responses, knob, &Response::knob) > 0;
        if (is_compared && isa::size_of(space.type_of(knob)) < sizeof(uint64_t)) continue;
        for (const InputKey& key : floats_within(space, knob)) {
            if (keys.size() < kMostHiddenFloats) keys.insert(key);
        }
    }
    for (const isa::Type type : {isa::Type::U8, isa::Type::F32, isa::Type::F64}) {
        for (const InputKey& key : keys) {
            const std::set<SourceLine> open =
                key.type == type ? frontier_.opaque_branches(from) : std::set<SourceLine>{};
            if (open.empty()) continue;
            for (const Choice& choice : floats_.choices(space, from.choice, key, open)) {
                const Probe* probe = frontier_.glance(choice, from);
                // An input that moves a comparison is an integer after all.
                std::set<PointId> moved;
                if (probe != nullptr && probe->decisions.covers(from.decisions))
                    note_moved(from, *probe, moved);
                if (probe == nullptr || !moved.empty() || probe->was_cut_short) break;
                frontier_.consider(probe, from, Boldness::Bold);
            }
        }
    }
}

void Surveyor::vary_trips(const Base& base, const std::vector<Response>& responses) {
    for (const Response& response : responses) aim(base, response, Aiming::AtFreshComparisons);
}

bool Surveyor::is_wanted(const Base& base, const Goal& goal, Aiming aiming, Boldness boldness) const {
    const Ground& ground = frontier_.ground();
    const Comparison* comparison = base.probe->decisions.find(goal.place);
    if (comparison == nullptr || ground.has_met(goal)) return false;
    if (aiming == Aiming::AtFreshComparisons)
        return boldness == Boldness::Modest && base.fresh.contains(goal.place);
    const bool is_first_equality =
        goal.outcome == Goal::Outcome::Equal && (ground.signs_of(goal.place) & bit_of(Sign::Equal)) == 0;
    return goal.occurrence == 0 && goal.outcome != Goal::Outcome::ManyTrips &&
           (!ground.has_forked(comparison->block) ||
            (is_first_equality && (comparison->label >= 0 || comparison->count == 1)));
}

// Each miss is a further sample, which brings the next aim nearer where the function bends.
void Surveyor::aim(const Base& base, const Response& response, Aiming aiming) {
    const Probe& from = *base.probe;
    const Space& space = frontier_.space();
    const InputKey& knob = response.knob;
    const auto sample_of = [&](const Probe* probe) {
        return Sample{&probe->decisions, space.value(probe->choice, knob)};
    };
    std::vector<std::pair<const Probe*, const Probe*>> pairs;
    pairs.reserve(response.samples.size());
    for (const Probe* sample : response.samples) pairs.emplace_back(&from, sample);
    // A sample that overflows misleads about whatever a modest one moves too.
    std::set<PointId> moved_modestly;
    const auto is_modest = [&](const Probe* probe) {
        return space.is_modest(knob, space.value(probe->choice, knob));
    };
    for (const Probe* sample : response.samples) {
        if (is_modest(sample)) note_moved(from, *sample, moved_modestly);
    }
    std::set<Choice> tried;
    for (size_t i = 0; i < std::min(pairs.size(), kLongestPursuit); ++i) {
        const auto [before, after] = pairs[i];
        for (const auto& [goal, value] : aims_between(sample_of(before), sample_of(after))) {
            const Boldness boldness = space.is_modest(knob, value) ? Boldness::Modest : Boldness::Bold;
            const bool is_misled = !(is_modest(before) && is_modest(after)) && is_modest(&from) &&
                                   moved_modestly.contains(goal.place);
            if (is_misled || !is_wanted(base, goal, aiming, boldness)) continue;
            const Choice choice = space.with_bits(from.choice, knob, value);
            if (!tried.insert(choice).second || attempts_[{goal, knob}]++ >= kAttemptsPerGoal) continue;
            const Probe* probe =
                boldness == Boldness::Bold ? frontier_.glance(choice, from) : frontier_.probe(choice);
            if (probe == nullptr) return;
            if (probe->was_cut_short && boldness == Boldness::Modest && aiming == Aiming::AtOpenBranches &&
                probe->decisions.find(goal.place) == nullptr && long_probes_++ < kMostLongProbes)
                probe = &frontier_.trials().prober().run(choice, kEventsOfALongProbe);
            frontier_.consider(probe, from, boldness);
            if (!frontier_.ground().has_met(goal)) pairs.emplace_back(after, probe);
        }
    }
}

}  // namespace aicsim::sim
