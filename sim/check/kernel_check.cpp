#include "sim/check/kernel_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/advice/advice.hpp"
#include "sim/check/launch_witnesses.hpp"
#include "sim/check/recorded_check.hpp"
#include "sim/explore/search.hpp"
#include "sim/explore/slot_use.hpp"
#include "sim/explore/verdict.hpp"
#include "sim/fix/proposals.hpp"
#include "sim/fix/verification.hpp"
#include "sim/launch/watchdog.hpp"
#include "sim/launch/worker.hpp"
#include "sim/launch/wrappers.hpp"
#include "sim/operators/cases.hpp"

namespace aicsim::sim {
namespace {

constexpr Effort kEffortOfAWitness = 1'000'000'000;

constexpr Effort kEffortOfRaceWitnesses = 800'000'000;

constexpr int kRanksTriedUnasked = 2;

bool takes_comm_context(const Signature& signature) {
    return std::ranges::count(signature.slots, Slot::Kind::PeerContext, &Slot::kind) > 0;
}

void launch_witnesses(Trials& trials, const std::string& entry) {
    for (const Witness& witness : trials.kernel().file.settings.witnesses) {
        if (witness.entry != entry) continue;
        Choice choice = trials.space().choice_of(witness.args);
        if (witness.blocks != trials.space().blocks({}).value_or(1)) choice.blocks = witness.blocks;
        trials.run(choice, kEffortOfAWitness);
    }
}

// Advice must hold on every launch, and its cycles are those of the reported one.
void advise(const Trials& trials, KernelResult& result) {
    std::vector<const Trial*> finished;
    for (const Trial& trial : trials.all()) {
        if (trial.finished()) finished.push_back(&trial);
    }
    std::ranges::stable_sort(
        finished, {}, [](const Trial* trial) { return std::pair(!trial->result.timing, trial->effort); });
    std::vector<AdvisedLaunch> launches;
    launches.reserve(finished.size());
    for (const Trial* trial : finished)
        launches.push_back(
            {trials.space().inputs(trial->choice), trial->result.blocks, trials.needs_values()});
    add_advice(result, trials.kernel(), launches);
}

// A witness costs a launch with its arithmetic for each pair of lines, so errors come first.
void witness_races(const Trials& trials, Witnesses which, Judgement& judgement) {
    std::vector<std::pair<const Trial*, std::vector<Finding*>>> by_trial;
    for (size_t i = 0; i < judgement.witnesses.size(); ++i) {
        Finding& finding = judgement.result.findings[i];
        if (!is_race(finding) || which == Witnesses::None ||
            (which == Witnesses::Usual && !finding.relied_on.empty()))
            continue;
        auto known =
            std::ranges::find(by_trial, judgement.witnesses[i], [](const auto& one) { return one.first; });
        if (known == by_trial.end()) known = by_trial.insert(known, {judgement.witnesses[i], {}});
        known->second.push_back(&finding);
    }
    Effort left = which == Witnesses::All ? kUnlimited : kEffortOfRaceWitnesses;
    for (const auto& [trial, races] : by_trial) {
        const size_t launches = std::min<size_t>(left / trial->effort, races.size() + 1);
        const bool may_be_long = trial->ending == Trial::Ending::PastBudget && which != Witnesses::All;
        if (launches < 2 || may_be_long || trials.out_of_time()) continue;
        left -= launches * trial->effort;
        add_witnesses(races,
                      witnessed_launch(trials.kernel(), trials.space().inputs(trial->choice),
                                       trial->result.blocks, races.front()->command),
                      launches - 1);
    }
}

void look_behind_prints(const Trials& trials, KernelResult& result) {
    const auto prints = [](const Trial& trial) { return trial.finished() && trial.result.prints; };
    const auto trial = std::ranges::find_if(trials.all(), prints);
    if (trial == trials.all().end()) return;
    const Inputs inputs = trials.space().inputs(trial->choice);
    add_races_behind_prints(result,
                            witnessed_launch(trials.kernel(), inputs, trial->result.blocks, {}).rerun);
}

KernelResult explore(const Kernel& kernel, const Settings& settings, const Witness* start) {
    Space space(kernel.signature, settings);
    if (start != nullptr) space = space.starting_from_given(start->args);
    Trials trials(kernel, std::move(space));
    search(trials, settings.launches(), true);
    launch_witnesses(trials, kernel.entries.all().front()->name);
    Judgement judgement = judge_trials(trials, settings);
    if (settings.repairs != Repairs::None) propose_fixes(trials, judgement, settings.repairs);
    if (settings.witnesses.empty()) witness_races(trials, settings.wanted_witnesses(), judgement);
    look_behind_prints(trials, judgement.result);
    if (settings.advise) advise(trials, judgement.result);
    return std::move(judgement.result);
}

KernelResult check_entry(const Kernel& kernel, bool names_entry) {
    Settings settings = kernel.file.settings;
    const std::string& entry = kernel.entries.all().front()->name;
    if (names_entry) settings.entry = entry;
    const std::vector<Witness> recorded = recorded_launches(settings, entry);
    if (recorded.empty()) return explore(kernel, settings, nullptr);
    return check_recorded(recorded, settings, std::bind_front(explore, std::cref(kernel)));
}

void warn_of_unchecked_entries(const KernelFile& file, const std::vector<CoreEntries>& compiled,
                               KernelResult& result) {
    std::set<std::string> names{""};
    for (const CoreEntries& entries : compiled) {
        for (const Entry* entry : entries.all()) names.insert(entry->name.substr(0, entry->name.find('<')));
    }
    const auto is_known = [&](const WrittenEntry& entry) { return names.contains(entry.name); };
    // If a macro renames one, the names as written say nothing.
    if (std::ranges::count_if(file.written_entries, is_known) < std::ssize(names) - 1) return;
    for (const WrittenEntry& entry : file.written_entries) {
        if (!names.insert(entry.name).second) continue;
        result.findings.push_back(
            {.rule = std::string(isa::rule::kUncheckedEntry),
             .severity = Severity::Warning,
             .message =
                 fmt::format("`{}` is not checked, because this build does not compile it", entry.name),
             .locations = {entry.location},
             .fix = entry.is_template ? "instantiate it, or launch it from this file"
                                      : "give the -D, --core or --arch under which it is compiled"});
    }
}

}  // namespace

std::vector<KernelResult> check_file(const KernelFile& file) {
    const Wrappers wrappers(file.settings);
    start_watchdog(file.settings.limits);
    const std::vector<CoreEntries> entries = file.entries();
    stop_watchdog();
    const auto is_empty = [&](const CoreEntries& entry) { return file.is_written_empty(entry); };
    const bool skips_empty = entries.size() > 1 && !std::ranges::all_of(entries, is_empty);
    std::vector<KernelResult> results;
    for (const CoreEntries& entry : entries) {
        if (skips_empty && is_empty(entry)) continue;
        const Worker::Job job = [&] {
            start_watchdog(file.settings.limits);
            KernelFile wrapped = wrappers.applied_to(file, entry);
            Kernel kernel(wrapped, entry);
            wrapped.settings.may_await_other_kernels = true;
            if (!wrapped.settings.ranks && takes_comm_context(kernel.signature))
                wrapped.settings.ranks = kRanksTriedUnasked;
            return std::vector{check_entry(with_slots_as_used(std::move(kernel)), entries.size() > 1)};
        };
        const KernelResult blank = file.blank_result(entry);
        results.push_back(
            (entries.size() > 1 ? Worker(job, blank, file.settings.limits).finish() : attempt(job, blank))
                .front());
    }
    stop_watchdog();
    if (file.settings.entry.empty()) warn_of_unchecked_entries(file, entries, results.front());
    verify_fixes(file.settings, results, check_isolated);
    for (KernelResult& result : results) order_by_danger(result.findings);
    return results;
}

std::vector<KernelResult> check_isolated(const Settings& settings) {
    return Worker([&] { return check_file(KernelFile::compile(cases_of(settings, 1).front())); },
                  blank_result(settings), settings.limits)
        .finish();
}

}  // namespace aicsim::sim
