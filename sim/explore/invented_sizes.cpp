#include "sim/explore/invented_sizes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/explore/evidence.hpp"
#include "sim/finding_lines.hpp"
#include "sim/launch/operator_case.hpp"

namespace aicsim::sim {
namespace {

struct Invention {
    std::string argument, note;
};

const OperatorCase* operator_case_of(const Trials& trials) {
    return trials.kernel().file.settings.operator_case.get();
}

const Slot* invented_record(const Space& space, const Entry& entry) {
    const std::vector<Slot>& slots = space.signature().slots;
    for (size_t i = 0; i < entry.parameters.size(); ++i) {
        for (size_t member = 0; member < entry.parameters[i].members.size(); ++member) {
            const InputKey key{slots[i].first_member + member};
            if (slots[key.slot].kind == Slot::Kind::Scalar && space.is_free(key) &&
                space.range(key) == nullptr)
                return &slots[i];
        }
    }
    return nullptr;
}

// An integer in an invented buffer that the scalar unit reads from there, or that the search had to change.
bool steers(const Trials& trials, const Trial& trial, const InputKey& key) {
    return key.is_content() && !trials.space().is_real(key) && trials.space().range(key) == nullptr &&
           (key.field == InputKey::Field::Element || key.field == InputKey::Field::Member ||
            trial.choice.values.contains(key) || trials.is_quantity(key));
}

// A direct launch passes it by value, or in a buffer from which the kernel takes sizes.
const Slot* invented_struct(const Trials& trials, const Trial& trial) {
    if (!trial.result.ascend_c) return nullptr;
    const Space& space = trials.space();
    const Entry& entry = *trials.kernel().entries.all().front();
    const auto knob = std::ranges::find_if(trial.knobs, [&](const InputKey& key) {
        if (operator_case_of(trials) == nullptr) return steers(trials, trial, key);
        return key.slot + 1 == entry.parameters.size() && space.range(key) == nullptr;
    });
    return knob != trial.knobs.end() ? &space.signature().slots[knob->slot] : invented_record(space, entry);
}

// The cube's loops, and the signals that two kinds of core count, follow from sizes that must agree.
bool has_vector_cores_alone(const Trials& trials) {
    return trials.kernel().entries.kind() == isa::LaunchKind::Vector;
}

// Sizes that do not fit each other show in where the accesses fall.
bool is_plain_launch(const Trial& trial) {
    return trial.finished() && trial.choice.values.empty() && !trial.has(isa::rule::kMisaligned) &&
           !trial.has(isa::rule::kUbMisaligned);
}

// Whether some launch runs its lines, and goes on to its end without it.
bool is_escaped(const Trials& trials, const Finding& error) {
    return std::ranges::any_of(trials.all(), [&](const Trial& trial) {
        const auto is_visited = [&](const SourceLine& line) { return trial.visits.contains(line); };
        return trial.runs_through() && sighting(trial, error) == nullptr &&
               std::ranges::all_of(identifying_lines(error), is_visited);
    });
}

std::optional<Invention> blame_struct(const Trials& trials, const Slot& tiling, const Finding& error,
                                      bool is_about_order) {
    if (is_about_order && has_vector_cores_alone(trials) && !is_escaped(trials, error)) return std::nullopt;
    return Invention{
        tiling.name,
        "`" + tiling.name + "` is invented, and the host may never make such a one; " +
            (operator_case_of(trials) == nullptr || tiling.fields.empty()
                 ? "give it with --arg, or run the host program with aicsim"
                 : fmt::format("give shapes that the tiling function takes, or every field, as in "
                               "--arg {}{}=N",
                               tiling.name, tiling.fields.front().name))};
}

std::optional<Invention> blame_call(const Trials& trials, const Finding& error, const Trial& witness,
                                    bool is_about_order) {
    const OperatorCase& call = *operator_case_of(trials);
    const bool counts_by_sizes =
        !has_vector_cores_alone(trials) && error.traits().subject == isa::RuleTraits::Subject::Signals;
    if (!call.loose_argument.empty() && (!is_about_order || counts_by_sizes)) {
        return Invention{
            call.loose_argument,
            fmt::format("`{0}` is invented, and the tiling function takes it without checking that it "
                        "fits the rest; give it with --arg {0}=...",
                        call.loose_argument)};
    }
    const auto table =
        std::ranges::find_if(witness.knobs, std::bind_front(steers, std::cref(trials), std::cref(witness)));
    const bool follows_table = table != witness.knobs.end() && !is_about_order;
    if (follows_table || (!call.invented_addresses.empty() &&
                          (error.depends_on_data || error.rule == isa::rule::kUninitializedRead))) {
        const std::string name =
            follows_table ? trials.space().signature().slots[table->slot].name : call.invented_addresses;
        return Invention{name,
                         fmt::format("`{}` is invented, and may lead to addresses that no real call has; "
                                     "give it as a .npy file",
                                     name)};
    }
    if (call.invented_shape.empty() || is_about_order || !witness.goes_astray()) return std::nullopt;
    return Invention{
        call.invented_shape + ".shape",
        fmt::format("the shapes are invented, and the kernel goes astray on them; give real ones, as "
                    "in --arg {}.shape=8,1024",
                    call.invented_shape)};
}

// The host of a direct launch works out its numbers and its block count together.
std::optional<Invention> blame_launch(const Trials& trials, const Finding& error, const Trial& witness,
                                      bool is_about_order) {
    const Space& space = trials.space();
    if (space.invents_blocks(witness.choice) && error.depends_on_data)
        return Invention{"blocks", "the block count is invented; give the real one with --blocks"};
    for (const auto& [key, value] : witness.choice.values) {
        if (space.range(key) != nullptr || space.is_real(key) || key.is_content()) continue;
        if (is_about_order && (value != 0 || !is_escaped(trials, error))) continue;
        const std::string name = key_name(space.signature(), key);
        return Invention{name,
                         fmt::format("{}={} is invented, and the host may never pass it; give it with --arg, "
                                     "or run the host program with aicsim",
                                     name, space.text(witness.choice, key))};
    }
    return std::nullopt;
}

}  // namespace

bool reads_invented_struct(const Trials& trials, const Trial& trial) {
    return invented_struct(trials, trial) != nullptr;
}

void doubt_invented_sizes(Finding& error, const Trials& trials, const Trial& witness) {
    if (!witness.result.ascend_c || error.severity != Severity::Error) return;
    const bool is_about_order = is_ordering_fault(error, witness);
    const Slot* tiling = invented_struct(trials, witness);
    const std::optional<Invention> invention =
        tiling != nullptr ? blame_struct(trials, *tiling, error, is_about_order && is_plain_launch(witness))
        : operator_case_of(trials) != nullptr ? blame_call(trials, error, witness, is_about_order)
                                              : blame_launch(trials, error, witness, is_about_order);
    if (!invention) return;
    error.severity = Severity::Warning;
    error.edits.clear();
    error.doubtful_args = {invention->argument};
    error.notes.push_back(invention->note);
}

}  // namespace aicsim::sim
