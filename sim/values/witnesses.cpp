#include "sim/values/witnesses.hpp"

#include <fmt/format.h>

#include "sim/finding_lines.hpp"
#include "sim/values/margins.hpp"
#include "sim/values/outputs.hpp"
#include "sim/values/reordering.hpp"

namespace aicsim::sim {
namespace {

constexpr uint64_t kMostRunsForWitnesses = 33;
// Instructions in all: for the first few pairs of lines, and for more.
constexpr uint64_t kForFirstWitnesses = 1'000'000, kForMoreWitnesses = 100'000;
constexpr uint64_t kRunsForFirstWitnesses = 4;

// Such an end says nothing about the kernel.
bool was_cut_short(const KernelResult& result) {
    using enum StopCause;
    return std::ranges::any_of(std::array{TimeLimit, MemoryLimit, InstructionLimit, PastBudget, HostTrouble},
                               [&](StopCause cause) { return result.stopped_for(cause); });
}

// The run in the usual order, with which each other is compared.
class UsualRun {
public:
    explicit UsualRun(const WitnessedRun& run) : run_(run) {
        // Memory holds junk here too, so that only the order differs.
        const auto at_end = [&](const models::GlobalMemory& gm, const models::Outcome& outcome) {
            outputs_.keep(gm);
            has_ended_ = outcome.kind == models::Outcome::Kind::Finished;
        };
        is_whole_ = !was_cut_short(run.rerun({.policy = &none_,
                                              .timeline = &margins_,
                                              .observers = {&outputs_, &margins_},
                                              .listeners = {&margins_, &none_},
                                              .is_checked = false,
                                              .at_end = at_end}));
    }

    [[nodiscard]] bool is_whole() const { return is_whole_; }
    [[nodiscard]] const Margins& margins() const { return margins_; }

    [[nodiscard]] std::optional<RaceWitness> witness_under(const std::string& schedule) const {
        Reordering reordering(schedule, run_.sources);
        reordering.take_races_of(none_);
        Outputs::Change change;
        RaceWitness& witness = change.witness;
        const auto at_end = [&](const models::GlobalMemory& gm, const models::Outcome& outcome) {
            change = outputs_.compare(gm);
            if (!has_ended_ || outcome.kind == models::Outcome::Kind::Finished) return;
            witness = {.changes_output = true,
                       .failure = outcome.reason.empty() ? "it ends in a deadlock" : outcome.reason};
        };
        if (was_cut_short(run_.rerun({.policy = &reordering, .is_checked = false, .at_end = at_end})))
            return std::nullopt;
        witness.was_reordered = reordering.has_reordered() || witness.changes_output;
        if (witness.changes_output) witness.command = fmt::format("{} --schedule {}", run_.command, schedule);
        if (!witness.buffer.empty()) witness.command += run_.saving(witness.buffer, change.bytes_to_save);
        return witness;
    }

private:
    const WitnessedRun& run_;
    Reordering none_{Reordering::name_for(0, 0), run_.sources};
    Outputs outputs_;
    Margins margins_;
    bool has_ended_ = false, is_whole_ = false;
};

// Lower is worse.
std::pair<int, int64_t> safety_of(const Finding& race) {
    const bool is_known = race.witness && race.witness->was_reordered;
    return {!is_known                      ? 1
            : race.witness->changes_output ? 0
                                           : 2,
            std::max<int64_t>(race.margin_cycles.value_or(INT64_MAX), 0)};
}

class PrintDropper : public models::CallWatcher {
public:
    Wish on_call(const models::CoreView& /*core*/, std::string_view mnemonic, isa::SiteId /*site*/) override {
        return mnemonic == "TPRINT" ? Wish::Drop : Wish::Ignore;
    }
};

}  // namespace

bool is_race(const Finding& finding) {
    return finding.traits().is_symmetric && finding.locations.size() >= 2 && finding.pipes.size() == 2;
}

void add_witnesses(std::span<Finding* const> races, const WitnessedRun& run, size_t most_pairs) {
    if (races.empty() || most_pairs == 0) return;
    const UsualRun usual(run);
    if (!usual.is_whole()) return;
    std::map<std::string, std::optional<RaceWitness>> witnesses;
    for (Finding* race : races) {
        const Location &second = race->locations[0], &first = race->locations[1];
        race->margin_cycles = usual.margins().between(first, second, run.sources);
        const std::string schedule = Reordering::name_for(first.line, second.line);
        if (!witnesses.contains(schedule) && witnesses.size() < most_pairs)
            witnesses[schedule] = usual.witness_under(schedule);
        if (const auto known = witnesses.find(schedule); known != witnesses.end())
            race->witness = known->second;
    }
}

void add_witnesses_in_budget(KernelResult& result, const WitnessedRun& run, Witnesses which) {
    if (which == Witnesses::None) return;
    std::vector<Finding*> races;
    for (Finding& finding : result.findings) {
        if (is_race(finding)) races.push_back(&finding);
    }
    const uint64_t length = std::max<uint64_t>(result.instructions, 1);
    const uint64_t runs = std::max(std::min(kRunsForFirstWitnesses, kForFirstWitnesses / length),
                                   std::min(kMostRunsForWitnesses, kForMoreWitnesses / length));
    if (!was_cut_short(result))
        add_witnesses(races, run, which == Witnesses::All ? SIZE_MAX : std::max<uint64_t>(runs, 1) - 1);
    order_by_danger(result.findings);
}

// Those that one change cures stay together, with their root first.
void order_by_danger(std::vector<Finding>& findings) {
    std::vector<size_t> places;
    std::map<int, std::pair<std::pair<int, int64_t>, size_t>> causes;  // the worst, and the first place
    std::set<int> mixed;
    for (const Finding& finding : findings) {
        if (finding.cause > 0 && !is_race(finding)) mixed.insert(finding.cause);
    }
    for (size_t i = 0; i < findings.size(); ++i) {
        if (!is_race(findings[i]) || mixed.contains(findings[i].cause)) continue;
        places.push_back(i);
        auto& worst = causes.try_emplace(findings[i].cause, safety_of(findings[i]), i).first->second.first;
        worst = std::min(worst, safety_of(findings[i]));
    }
    std::vector<size_t> order = places;
    std::ranges::stable_sort(order, {}, [&](size_t i) {
        const Finding& race = findings[i];
        return std::pair(race.severity,
                         race.cause > 0 ? causes.at(race.cause) : std::pair(safety_of(race), i));
    });
    std::vector<Finding> races;
    races.reserve(order.size());
    for (const size_t i : order) races.push_back(std::move(findings[i]));
    for (size_t i = 0; i < races.size(); ++i) findings[places[i]] = std::move(races[i]);
}

void add_races_behind_prints(KernelResult& result, const Rerun& rerun) {
    std::set<FindingIdentity> known;
    for (const Finding& finding : result.findings) known.emplace(finding);
    PrintDropper dropper;
    for (Finding& finding : rerun({.watcher = &dropper}).findings) {
        if (!is_race(finding) || finding.severity != Severity::Error ||
            known.contains(FindingIdentity(finding)))
            continue;
        finding.severity = Severity::Warning;
        finding.notes.emplace_back(
            "only the drain of a `TPRINT` hides this race, which is an error once the print is gone");
        result.findings.push_back(std::move(finding));
    }
    std::ranges::stable_sort(result.findings, {}, &Finding::severity);
}

}  // namespace aicsim::sim
