#include "sim/explore/escapes.hpp"

#include <algorithm>

#include "sim/explore/block_counts.hpp"
#include "sim/explore/evidence.hpp"
#include "sim/explore/search.hpp"
#include "sim/finding_lines.hpp"

namespace aicsim::sim {
namespace {

using Field = InputKey::Field;

constexpr int64_t kWidePitch = 512, kWiderPitch = 16384;
constexpr int64_t kLongestAxis = 1 << 24;
constexpr uint64_t kLongestEscape = 40, kSpareEvents = 20'000;
// A witness that hangs has done only a part of its work.
constexpr Effort kWorthOfAWholeLaunch = 4;
constexpr size_t kMostSuspects = 24;

Effort limit_near(const Trials& trials, const Trial& witness) {
    return std::max(launch_limit(trials.kernel().file.settings.launches()), 2 * witness.effort);
}

// The invented integers that a launch used, which are neither declared nor mere booleans.
std::vector<InputKey> suspects_of(const Space& space, const Trial& witness) {
    std::vector<InputKey> suspects = witness.knobs;
    std::erase_if(suspects, [&](const InputKey& knob) {
        return space.is_real(knob) || space.type_of(knob) == isa::Type::Bool || space.range(knob) != nullptr;
    });
    std::ranges::stable_partition(suspects, [](const InputKey& knob) { return knob.field <= Field::Step; });
    suspects.resize(std::min(suspects.size(), kMostSuspects));
    return suspects;
}

// As long as the launch itself, if that came to an end.
const Probe& probe_of(Trials& trials, const Trial& witness) {
    const uint64_t events = witness.finished() ? 2 * witness.decisions.events : 0;
    return trials.prober().run(witness.choice, std::max(Prober::kMostEvents, events));
}

// An access out of bounds is not made, so it cannot show what else is wrong with it.
bool skips_one_of(const Trial& trial, const std::vector<SourceLine>& lines) {
    return std::ranges::any_of(trial.result.findings, [&](const Finding& finding) {
        return finding.rule == isa::rule::kOutOfBounds &&
               std::ranges::any_of(finding.locations, [&](const SourceLine& line) {
                   return std::ranges::count(lines, line) > 0;
               });
    });
}

class EscapeSearch {
public:
    EscapeSearch(Trials& trials, const Finding& finding, const Trial& witness)
        : trials_(trials),
          space_(trials.space()),
          finding_(finding),
          witness_(witness),
          lines_(identifying_lines(finding)),
          holds_blocks_(space_.invents_blocks(witness.choice) && finding.rule == isa::rule::kCrossCoreRace &&
                        adapts_to_block_count(trials.prober(), witness.choice)) {}

    const Trial* run() {
        if (nearest() != nullptr) return narrowed();
        for (const int64_t distance : {1, 256, 4096}) {
            if (escapes_with(with_spread_tables(space_, witness_.choice, witness_.knobs, distance)))
                return nearest();
        }
        for (const InputKey& knob : suspects_of(space_, witness_)) {
            const Choice choice = knob.field == Field::Shape
                                      ? space_.with(witness_.choice, knob, kLongestAxis)
                                      : with_spread_tables(space_, witness_.choice, {knob}, 1);
            if (escapes_with(choice)) return nearest();
        }
        // An invented row pitch may be narrower than the kernel's tiles, so that rows overlap, and an
        // invented offset may be odd.
        for (const int64_t value : {kWidePitch, kWiderPitch}) {
            for (const InputKey& knob : suspects_of(space_, witness_)) {
                if (knob.field != Field::Value && knob.field != Field::Fill) continue;
                if (escapes_with(space_.with(witness_.choice, knob, value))) return nearest();
            }
        }
        return nullptr;
    }

private:
    // Rings that overlap are cited where they are declared, and no instruction need run there.
    [[nodiscard]] bool is_about_a_declaration() const {
        return finding_.rule == isa::rule::kFifoProtocol && lines_.size() == 1;
    }

    // The fewest times that the trial ran one of the lines. A line where no instruction ever runs does not
    // count.
    [[nodiscard]] uint64_t passes(const Trial& trial) const {
        uint64_t fewest = UINT64_MAX;
        if (is_about_a_declaration()) return fewest;
        for (const SourceLine& line : lines_) {
            const auto has_line = [&](const Trial& other) { return other.visits.contains(line); };
            if (has_line(trial)) {
                fewest = std::min(fewest, std::max<uint64_t>(trial.visits.at(line).count, 1));
            } else if (std::ranges::any_of(trials_.all(), has_line)) {
                return 0;
            }
        }
        return fewest;
    }

    [[nodiscard]] bool spans_blocks(const Trial& trial) const {
        if (is_about_a_declaration()) {
            return std::ranges::any_of(trial.visits, [](const auto& line) {
                const auto [first, second] = line.second.first_stores;
                return first != 0 && second != 0;
            });
        }
        Visits all;
        for (const SourceLine& line : lines_) {
            if (const auto found = trial.visits.find(line); found != trial.visits.end())
                all.add(found->second);
        }
        return all.first_block < all.last_block;
    }

    [[nodiscard]] bool differs_in_a_switch(const Trial& trial) const {
        const auto is_switch = [&](const InputKey& key) {
            return space_.type_of(key) == isa::Type::Bool ||
                   (witness_.choice.values.contains(key) && !trials_.is_quantity(key));
        };
        return !std::ranges::includes(trial.choice.nulls, witness_.choice.nulls) ||
               std::ranges::any_of(differing_inputs(space_, trial.choice, witness_.choice), is_switch);
    }

    // The fault may lie on a branch of the witness's own, which an input chose that does nothing else. Then
    // the kernel asks about that input, and launches that answer otherwise are no escape.
    void drop_other_answers(std::vector<const Trial*>& escapes) const {
        std::set<PointId> taken;
        for (const Trial* trial : escapes) {
            for (const Edge& edge : trial->decisions.edges) taken.insert(edge.id);
        }
        if (!std::ranges::all_of(witness_.decisions.edges,
                                 [&](const Edge& edge) { return taken.contains(edge.id); }))
            std::erase_if(escapes, [&](const Trial* trial) { return differs_in_a_switch(*trial); });
    }

    [[nodiscard]] const Trial* nearest() const {
        uint64_t showing = UINT64_MAX;
        bool needs_two_blocks = finding_.traits().needs_two_cores;
        for (const Trial& trial : trials_.all()) {
            if (sighting(trial, finding_) == nullptr) continue;
            showing = std::min(showing, passes(trial));
            needs_two_blocks = needs_two_blocks && spans_blocks(trial);
        }
        std::vector<const Trial*> escapes;
        for (const Trial& trial : trials_.all()) {
            if ((holds_blocks_ && trial.choice.blocks != witness_.choice.blocks) ||
                (!space_.is_modest(trial.choice) && space_.is_modest(witness_.choice)))
                continue;
            // One trip says nothing about a loop that goes wrong on every second trip.
            if (trial.finished() && sighting(trial, finding_) == nullptr && !skips_one_of(trial, lines_) &&
                passes(trial) > (showing == 2 ? 1 : 0) && (!needs_two_blocks || spans_blocks(trial)))
                escapes.push_back(&trial);
        }
        drop_other_answers(escapes);
        if (escapes.empty()) return nullptr;
        return *std::ranges::min_element(escapes, {}, [&](const Trial* trial) { return distance(*trial); });
    }

    [[nodiscard]] size_t distance(const Trial& trial) const {
        return differing_inputs(space_, trial.choice, witness_.choice).size() +
               (trial.choice.blocks != witness_.choice.blocks ? 1 : 0);
    }

    bool escapes_with(const Choice& choice) {
        if (trials_.out_of_time() || choice == witness_.choice) return false;
        const Probe& shown = probe_of(trials_, witness_);
        const uint64_t events = shown.was_cut_short ? kSpareEvents : shown.decisions.events;
        const Probe& probe = trials_.prober().run(
            choice, std::min(kLongestEscape * events, Prober::kMostEvents + 2 * events) + kSpareEvents);
        const bool is_the_same =
            probe.calls.hash == shown.calls.hash && shown.calls.is_whole && trials_.prober().is_dry() &&
            std::ranges::none_of(witness_.visits, [](const auto& line) { return line.second.is_indexed; });
        const Effort likely = witness_.effort * (probe.calls.count + 1) / (shown.calls.count + 1);
        if (probe.was_cut_short || is_the_same || likely > limit_near(trials_, witness_)) return false;
        trials_.run(choice, limit_near(trials_, witness_));
        return nearest() != nullptr;
    }

    // So that the warning names the one argument that matters, where there is one.
    const Trial* narrowed() {
        const Trial* escape = nearest();
        for (const InputKey& key : differing_inputs(space_, escape->choice, witness_.choice)) {
            if (distance(*nearest()) <= 1 || distance(*escape) > kMostSuspects) break;
            escapes_with(space_.with_bits(witness_.choice, key, space_.value(escape->choice, key)));
        }
        return nearest();
    }

    Trials& trials_;
    const Space& space_;
    const Finding& finding_;
    const Trial& witness_;
    std::vector<SourceLine> lines_;
    bool holds_blocks_;  // a kernel that shares out its work by the block count must be right for each
};

bool is_clear_of(const Trial& trial, const Finding& finding) {
    return trial.runs_through() && sighting(trial, finding) == nullptr && !trial.has(isa::rule::kOutOfBounds);
}

}  // namespace

std::vector<InputKey> differing_inputs(const Space& space, const Choice& a, const Choice& b) {
    std::map<InputKey, int64_t> changed = a.values;
    changed.insert(b.values.begin(), b.values.end());
    std::vector<InputKey> keys;
    for (const auto& [key, unused] : changed) {
        if (space.value(a, key) != space.value(b, key)) keys.push_back(key);
    }
    return keys;
}

const Trial* escape_by_quantities(Trials& trials, const Finding& finding, const Trial& witness) {
    return EscapeSearch(trials, finding, witness).run();
}

const Trial* escape_by_placement(Trials& trials, const Finding& finding, const Trial& witness) {
    const Space& space = trials.space();
    const std::vector<InputKey> suspects = suspects_of(space, witness);
    if (suspects.empty()) return nullptr;
    const Probe& shown = probe_of(trials, witness);
    for (const InputKey& knob : shown.was_cut_short ? std::vector<InputKey>{} : suspects) {
        for (const int64_t value : {kWidePitch, int64_t{0}, int64_t{1}, kWiderPitch}) {
            if (trials.out_of_time()) return nullptr;
            const Choice choice = space.with(witness.choice, knob, value);
            const Probe& probe = trials.prober().run(choice, shown.decisions.events + 1);
            if (probe.calls.placement == shown.calls.placement ||
                !probe.decisions.has_same_path(shown.decisions))
                continue;
            const Trial& trial = trials.run(choice, limit_near(trials, witness));
            if (is_clear_of(trial, finding)) return &trial;
        }
    }
    return nullptr;
}

const Trial* escape_with_same_work(Trials& trials, const Finding& finding, const Trial& witness) {
    const Space& space = trials.space();
    for (const InputKey& knob : suspects_of(space, witness)) {
        // A value that was solved for is one that the kernel asks about.
        if (witness.choice.values.contains(knob) && !witness.has_wild_ids) continue;
        const Probe& shown = probe_of(trials, witness);
        for (const int64_t value : {2, 4, 1}) {
            if (trials.out_of_time() || !shown.has_ended) return nullptr;
            const Choice choice = space.with(witness.choice, knob, value);
            const Probe& probe = trials.prober().run(choice, 2 * shown.decisions.events);
            if (!probe.has_ended || probe.calls.count_on_data != shown.calls.count_on_data ||
                probe.calls.hash == shown.calls.hash || !probe.decisions.covers(shown.decisions) ||
                probe.decisions.has_same_path(shown.decisions) || value >= space.value(witness.choice, knob))
                continue;
            const Trial& trial = trials.run(choice, kWorthOfAWholeLaunch * limit_near(trials, witness));
            if (is_clear_of(trial, finding)) return &trial;
        }
    }
    return nullptr;
}

}  // namespace aicsim::sim
