#include "sim/explore/evidence.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/explore/block_counts.hpp"
#include "sim/explore/escapes.hpp"
#include "sim/explore/invented_sizes.hpp"
#include "sim/explore/search.hpp"
#include "sim/finding_lines.hpp"

namespace aicsim::sim {
namespace {

namespace rule = isa::rule;
using Field = InputKey::Field;
using Subject = isa::RuleTraits::Subject;

constexpr int kConfirmingLaunches = 60;
constexpr int64_t kLargeOffset = 512;
constexpr int64_t kFarOutside = 1 << 14;
constexpr size_t kMostNamedInputs = 3;
constexpr std::string_view kBlocks = "blocks";

template <class Test>
bool holds_wherever_it_shows(const Trials& trials, const Finding& finding, Test test) {
    return std::ranges::all_of(trials.all(), [&](const Trial& trial) {
        const Finding* seen = sighting(trial, finding);
        return seen == nullptr || test(trial, *seen);
    });
}

// No caller passes an empty tensor, indices that lead out of their table, or an offset beyond all the space
// that an invented buffer has.
bool is_absurd(const Space& space, const Trial& trial, const Finding& seen) {
    const bool is_indexed = std::ranges::any_of(
        seen.locations, [&](const SourceLine& line) { return trial.led_by_varied_indices.contains(line); });
    const bool is_off_the_map = trial.misses_gm && seen.rule == rule::kOutOfBounds && seen.depends_on_data;
    if (trial.has_wild_ids && seen.rule != rule::kEventPoolOverflow) return true;
    return std::ranges::any_of(trial.choice.values, [&](const auto& entry) {
        const auto& [key, value] = entry;
        if (space.range(key) != nullptr) return false;
        return (is_off_the_map && value > kLargeOffset) ||
               (key.field == Field::Shape ? value == 0 : is_indexed && key.field != Field::Value);
    });
}

bool differ_in_tables_alone(const Space& space, const Trial& a, const Trial& b) {
    const auto is_invented_table = [&](const InputKey& key) {
        return key.is_content() && space.range(key) == nullptr;
    };
    const std::vector<InputKey> keys = differing_inputs(space, a.choice, b.choice);
    return !keys.empty() && a.choice.nulls == b.choice.nulls && a.choice.blocks == b.choice.blocks &&
           std::ranges::all_of(keys, is_invented_table);
}

// Its loops are empty. A kernel that tests for that takes a branch of its own, and so expects it.
const Trial* escape_from_idleness(const Trials& trials, const Finding& finding, const Trial& witness) {
    std::set<PointId> taken_at_work;
    const Trial* escape = nullptr;
    for (const Trial& trial : trials.all()) {
        if (!trial.stores_to_gm) continue;
        if (sighting(trial, finding) != nullptr) return nullptr;
        for (const Edge& edge : trial.decisions.edges) taken_at_work.insert(edge.id);
        if (escape == nullptr && trial.finished() && differ_in_tables_alone(trials.space(), trial, witness))
            escape = &trial;
    }
    const bool asks = !std::ranges::all_of(witness.decisions.edges,
                                           [&](const Edge& edge) { return taken_at_work.contains(edge.id); });
    return asks ? nullptr : escape;
}

// The same question with the declared inputs held as the witness has them, by a search of its own.
bool is_escapable_within_declared(const Trials& trials, const Finding& finding, const Trial& witness) {
    const Space& space = trials.space();
    if (!space.has_declared()) return true;
    Trials held(trials.kernel(), space.holding_declared(witness.choice));
    Choice rest = witness.choice;
    std::erase_if(rest.values, [&](const auto& entry) { return space.range(entry.first) != nullptr; });
    if (!space.invents_blocks(rest)) rest.blocks.reset();
    search(held, kConfirmingLaunches);
    return escape_by_quantities(held, finding, held.run(rest, 2 * witness.effort)) != nullptr;
}

// Generators give a task of one block its index all the same, and the kernel starts from it. A
// second block then begins at a place of its own, but runs on into the first one's.
bool may_be_for_one_block(Trials& trials, const Finding& error, const Trial& witness) {
    const auto starts_apart = [&](const SourceLine& line) {
        const auto visits = witness.visits.find(line);
        if (visits == witness.visits.end()) return false;
        const auto [first, second] = visits->second.first_stores;
        return first != 0 && second != 0 && first != second;
    };
    return !trials.kernel().signature.convention->runtime.has_free_block_counts &&
           std::ranges::all_of(identifying_lines(error), starts_apart) &&
           !adapts_to_block_count(trials.prober(), witness.choice);
}

std::optional<Doubt> doubt_about_order(Trials& trials, const Finding& error, const Trial& witness) {
    if (const Trial* escape = escape_by_placement(trials, error, witness))
        return Doubt{Doubt::Kind::Escapable, escape};
    if (error.traits().subject != Subject::Order) {
        if (const Trial* escape = escape_with_same_work(trials, error, witness))
            return Doubt{Doubt::Kind::Escapable, escape};
    }
    if (const Trial* escape = escape_from_idleness(trials, error, witness))
        return Doubt{Doubt::Kind::NothingToDo, escape};
    return std::nullopt;
}

// A kernel that turns down an argument both below and above some constants expects every value between.
bool is_range_checked(Trials& trials, const Trial& witness, const InputKey& key) {
    if (key.field != Field::Value || !witness.finished()) return false;
    const Space& space = trials.space();
    const auto does_nothing_with = [&](int64_t value) {
        Choice choice = witness.choice;
        for (const InputKey& other : witness.knobs) {
            if (other.field == Field::Value && !space.is_real(other) && space.range(other) == nullptr)
                choice = space.with(choice, other, kFarOutside + 1);
        }
        return std::ranges::all_of(std::array{witness.choice, choice}, [&](const Choice& rest) {
            const Probe& probe = trials.prober().run(space.with(rest, key, value));
            return probe.has_ended && probe.calls.count_on_data == 0;
        });
    };
    return does_nothing_with(kFarOutside) && does_nothing_with(-1);
}

std::optional<Doubt> doubt_about_data(Trials& trials, const Finding& error, const Trial& witness) {
    const Space& space = trials.space();
    const bool is_about_blocks = space.invents_blocks(witness.choice);
    // A probe does not see where a block's rings lie.
    if (is_about_blocks && error.rule != rule::kFifoProtocol &&
        are_blocks_alike(trials.prober(), witness.choice))
        return Doubt{Doubt::Kind::BlocksAlike};
    const auto is_artefact = [&](const Trial& trial, const Finding& seen) {
        return is_absurd(space, trial, seen);
    };
    if (witness.choice.changes() > 0 && holds_wherever_it_shows(trials, error, is_artefact) &&
        !space.is_vouched_for(witness.choice))
        return Doubt{Doubt::Kind::Implausible, nullptr, true};
    const Trial* escape = escape_by_quantities(trials, error, witness);
    if (escape != nullptr && error.traits().turns_on_extents &&
        escape->choice.blocks == witness.choice.blocks) {
        const std::vector<InputKey> keys = differing_inputs(space, escape->choice, witness.choice);
        if (keys.size() == 1 && is_range_checked(trials, witness, keys.front())) return std::nullopt;
    }
    if (escape == nullptr && is_about_blocks && may_be_for_one_block(trials, error, witness))
        return Doubt{Doubt::Kind::MayBeForOneBlock};
    if (escape == nullptr) {
        // Inputs on which a kernel goes on to crash are not its real ones.
        const auto fails = [](const Trial& trial, const Finding&) {
            return trial.ending == Trial::Ending::Failed && !trial.knobs.empty();
        };
        if (!holds_wherever_it_shows(trials, error, fails)) return std::nullopt;
    } else if (!is_escapable_within_declared(trials, error, witness)) {
        return std::nullopt;
    }
    // Both the block count and the indices or shapes that do not suit it are our own.
    const auto is_table_or_shape = [](const InputKey& key) { return key.field != Field::Value; };
    const bool collides =
        escape != nullptr && is_about_blocks && escape->choice.blocks == witness.choice.blocks &&
        std::ranges::all_of(differing_inputs(space, escape->choice, witness.choice), is_table_or_shape);
    return Doubt{escape != nullptr ? Doubt::Kind::Escapable : Doubt::Kind::Implausible, escape,
                 collides || holds_wherever_it_shows(trials, error, is_artefact)};
}

// Tables that share out work among ranks must agree with each other, and every rank gets the same invented
// ones. So they lead several cores to one place.
bool may_follow_equal_tables(const Space& space, const Finding& error, const Trial& witness) {
    const auto is_table = [&](const InputKey& key) {
        return key.is_content() && !space.is_real(key) && space.range(key) == nullptr;
    };
    return witness.result.ranks > 1 &&
           (error.rule == rule::kTaskRace || error.rule == rule::kCrossCoreRace) &&
           std::ranges::any_of(witness.knobs, is_table);
}

// The inputs to blame, each with its value in the witness and in the escape, if there is one.
struct Suspect {
    std::string name, value, other;
};

std::vector<Suspect> suspects_for(const Space& space, const Trial& witness, const Doubt& doubt) {
    const Choice usual;
    const Choice& other = doubt.escape != nullptr ? doubt.escape->choice : usual;
    std::vector<InputKey> keys = differing_inputs(space, witness.choice, other);
    if (doubt.kind == Doubt::Kind::BlocksAlike || doubt.kind == Doubt::Kind::MayBeForOneBlock) keys.clear();
    if (doubt.escape == nullptr && witness.choice.changes() == 0) keys = witness.knobs;
    std::vector<Suspect> suspects;
    for (const InputKey& key : keys) {
        if (space.range(key) != nullptr || (doubt.escape == nullptr && space.is_real(key))) continue;
        suspects.push_back(
            {key_name(space.signature(), key), space.text(witness.choice, key), space.text(other, key)});
    }
    for (const size_t slot : witness.choice.nulls) {
        if (!other.nulls.contains(slot))
            suspects.push_back({space.signature().slots[slot].name, std::string(kNullPointer), "a buffer"});
    }
    if (witness.choice.blocks != other.blocks && !space.blocks({})) {
        suspects.push_back({std::string(kBlocks), std::to_string(witness.choice.blocks.value_or(1)),
                            std::to_string(other.blocks.value_or(1))});
    }
    return suspects;
}

std::string how_to_declare(const Suspect& suspect) {
    if (suspect.name == kBlocks)
        return R"(give the real count with --blocks, or list the "blocks" in aicsim.json)";
    if (suspect.value == kNullPointer)
        return fmt::format("if it is never null, say anything of it, as with --arg {}.fill=1", suspect.name);
    return fmt::format(
        R"(give it with --arg, or declare "args": {{"{}": {{"min": A, "max": B}}}} in aicsim.json)",
        suspect.name);
}

}  // namespace

const Finding* sighting(const Trial& trial, const Finding& finding) {
    const Finding* worst = nullptr;
    const std::vector<SourceLine> lines = identifying_lines(finding);
    for (const Finding& seen : trial.result.findings) {
        if (seen.rule != finding.rule || (worst != nullptr && seen.severity >= worst->severity)) continue;
        if (identifying_lines(seen) == lines) worst = &seen;
    }
    return worst;
}

bool is_ordering_fault(const Finding& finding, const Trial& trial) {
    if (finding.rule == rule::kEventPoolOverflow) return true;
    if (trial.has_wild_ids) return false;
    if (finding.traits().subject == Subject::Signals) return !finding.depends_on_data;
    const auto strays = [](const Finding& other) { return other.traits().subject == Subject::Placement; };
    return finding.traits().subject == Subject::Order && !finding.depends_on_data &&
           std::ranges::none_of(trial.result.findings, strays);
}

std::optional<Doubt> doubt_about(Trials& trials, const Finding& error, const Trial& witness) {
    // An invented table is no evidence when no valid one is known at all.
    const auto is_in_table = [](const auto& entry) { return entry.first.is_content(); };
    // Where even the first table fails, one that merely leaves nothing to do is not known to be valid either.
    const auto is_valid = [&](const Trial& trial) {
        return trial.runs_through() && (trial.stores_to_gm || trials.all().front().runs_through());
    };
    const bool is_adrift = std::ranges::any_of(witness.choice.values, is_in_table) &&
                           !trials.space().is_vouched_for(witness.choice) &&
                           std::ranges::none_of(trials.all(), is_valid);
    if (is_adrift || trials.is_guess(witness) || may_follow_equal_tables(trials.space(), error, witness))
        return Doubt{Doubt::Kind::Implausible};
    return is_ordering_fault(error, witness) ? doubt_about_order(trials, error, witness)
                                             : doubt_about_data(trials, error, witness);
}

void blame_on_invention(Finding& finding, const Trials& trials, const Trial& witness, const Doubt& doubt) {
    finding.severity = Severity::Warning;
    const std::vector<Suspect> suspects = suspects_for(trials.space(), witness, doubt);
    std::vector<std::string> shown, escaping;
    for (const Suspect& suspect : suspects) {
        finding.doubtful_args.push_back(suspect.name);
        if (shown.size() == kMostNamedInputs) continue;
        shown.push_back(suspect.name + '=' + suspect.value);
        escaping.push_back(suspect.name + '=' + suspect.other);
    }
    std::string note = "only some invented inputs show this";
    if (!suspects.empty()) note += fmt::format(": {}", fmt::join(shown, " "));
    if (doubt.kind == Doubt::Kind::NothingToDo) note += ", which leaves every block with nothing to do";
    if (doubt.kind == Doubt::Kind::BlocksAlike) note += ", of which each does the same";
    if (doubt.kind == Doubt::Kind::MayBeForOneBlock) note += ", but the kernel never asks how many there are";
    if (doubt.kind == Doubt::Kind::Escapable && !suspects.empty())
        note += fmt::format(", but not {}", fmt::join(escaping, " "));
    finding.notes.push_back(suspects.empty() ? note : note + "; " + how_to_declare(suspects.front()));
}

void weigh_findings(const Kernel& kernel, const Space& space, KernelResult& result) {
    if (result.verdict() != Verdict::Faulty) return;
    Trials trials(kernel, space.holding_declared({}));
    const Trial& first = trials.run({}, launch_limit(kDefaultBudget));
    if (first.knobs.empty() && !kernel.file.settings.operator_case) return;
    const auto needs_others = [&](const Finding& finding) {
        const bool may_be_idle =
            !first.stores_to_gm && std::ranges::any_of(first.knobs, &InputKey::is_content);
        return finding.severity == Severity::Error &&
               (may_be_idle || !is_ordering_fault(finding, first) || reads_invented_struct(trials, first));
    };
    if (!first.knobs.empty() && std::ranges::any_of(result.findings, needs_others))
        search(trials, kDefaultBudget);
    const Trial& witness = trials.run({}, launch_limit(kDefaultBudget));
    for (Finding& finding : result.findings) {
        if (finding.severity != Severity::Error) continue;
        if (const auto doubt = witness.knobs.empty() ? std::nullopt : doubt_about(trials, finding, witness))
            blame_on_invention(finding, trials, witness, *doubt);
        doubt_invented_sizes(finding, trials, witness);
    }
    std::ranges::stable_sort(result.findings, {}, &Finding::severity);
}

}  // namespace aicsim::sim
