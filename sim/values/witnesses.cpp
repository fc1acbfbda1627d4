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

std::string failure_of_run(const KernelResult& result) {
    const auto hangs = [](const Finding& finding) {
        return finding.rule == isa::rule::kDeadlock && finding.severity == Severity::Error;
    };
    if (result.obstacle) return result.obstacle->reason;
    return std::ranges::any_of(result.findings, hangs) ? "it ends in a deadlock" : "";
}

std::optional<RaceWitness> witness_under(const std::string& schedule, const WitnessedRun& run,
                                         const Outputs& usual, const std::string& usual_failure) {
    Reordering reordering(schedule, run.sources);
    Outputs::Change change;
    const KernelResult result = run.rerun(
        {.policy = &reordering, .listeners = {&reordering}, .at_end = [&](const models::GlobalMemory& gm) {
             change = usual.compare(gm);
         }});
    if (was_cut_short(result)) return std::nullopt;
    RaceWitness witness = std::move(change.witness);
    if (usual_failure.empty() && !failure_of_run(result).empty())
        witness = {.changes_output = true, .failure = failure_of_run(result)};
    witness.was_reordered = reordering.has_reordered() || witness.changes_output;
    if (!witness.changes_output) return witness;
    witness.command = fmt::format("{} --schedule {}", run.command, schedule);
    if (!witness.buffer.empty()) witness.command += run.saving(witness.buffer, change.bytes_to_save);
    return witness;
}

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
    // Memory holds junk here too, so that only the order differs.
    Reordering none(Reordering::name_for(0, 0), run.sources);
    Outputs outputs;
    Margins margins;
    const KernelResult usual =
        run.rerun({.policy = &none,
                   .timeline = &margins,
                   .observers = {&outputs, &margins},
                   .listeners = {&margins},
                   .at_end = [&](const models::GlobalMemory& gm) { outputs.keep(gm); }});
    if (was_cut_short(usual)) return;
    std::map<std::string, std::optional<RaceWitness>> witnesses;
    for (Finding* race : races) {
        const Location &second = race->locations[0], &first = race->locations[1];
        race->margin_cycles = margins.between(first, second, run.sources);
        const std::string schedule = Reordering::name_for(first.line, second.line);
        if (!witnesses.contains(schedule) && witnesses.size() < most_pairs)
            witnesses[schedule] = witness_under(schedule, run, outputs, failure_of_run(usual));
        if (const auto known = witnesses.find(schedule); known != witnesses.end())
            race->witness = known->second;
    }
}

void add_witnesses_in_budget(KernelResult& result, const WitnessedRun& run) {
    std::vector<Finding*> races;
    for (Finding& finding : result.findings) {
        if (is_race(finding)) races.push_back(&finding);
    }
    const uint64_t length = std::max<uint64_t>(result.instructions, 1);
    const uint64_t runs = std::max(std::min(kRunsForFirstWitnesses, kForFirstWitnesses / length),
                                   std::min(kMostRunsForWitnesses, kForMoreWitnesses / length));
    if (runs >= 2 && !was_cut_short(result)) add_witnesses(races, run, runs - 1);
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
