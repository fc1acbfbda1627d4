#include "sim/check/recorded_check.hpp"

#include "sim/check/merging.hpp"

namespace aicsim::sim {
namespace {

// A warning that invented inputs show would be less than a note.
void keep_errors_as_notes(std::vector<Finding>& findings) {
    std::erase_if(findings, [](const Finding& finding) { return finding.severity != Severity::Error; });
    for (Finding& finding : findings) {
        finding.severity = Severity::Note;
        finding.edits.clear();
        finding.proposal.clear();
        finding.notes.emplace_back(
            "no recorded launch shows this; if a host can pass such inputs, test them and record again");
    }
}

}  // namespace

std::vector<Witness> recorded_launches(const Settings& settings, const std::string& entry) {
    std::vector<Witness> launches = settings.recorded;
    std::erase_if(launches,
                  [&](const Witness& launch) { return !launch.entry.empty() && launch.entry != entry; });
    return launches;
}

Settings with_inputs_of(const Witness& launch, Settings settings) {
    Settings typed = settings.command_line ? *settings.command_line : Settings();
    settings.args.insert(settings.args.end(), launch.args.begin(), launch.args.end());
    settings.args.insert(settings.args.end(), typed.args.begin(), typed.args.end());
    settings.blocks = typed.blocks = typed.blocks.value_or(launch.blocks);
    settings.other_blocks.clear();
    settings.ranges.clear();
    typed.args.insert(typed.args.begin(), launch.args.begin(), launch.args.end());
    if (settings.command_line) settings.command_line = std::make_shared<Settings>(std::move(typed));
    return settings;
}

KernelResult check_recorded(const std::vector<Witness>& launches, const Settings& settings,
                            const Exploration& explore) {
    std::optional<KernelResult> whole;
    for (const Witness& launch : launches) {
        Settings given = with_inputs_of(launch, settings);
        given.budget = 1;
        KernelResult result = explore(given, nullptr);
        if (!whole) {
            whole = std::move(result);
            continue;
        }
        add_ground(*whole, result);
        add_findings(*whole, std::move(result.findings));
        if (!whole->obstacle || whole->stopped_for(StopCause::NothingRan)) whole->obstacle = result.obstacle;
    }
    // A range says that more inputs are real than were recorded.
    const bool is_declared = !settings.ranges.empty();
    Settings open = settings;
    if (!is_declared) open.repairs = Repairs::None;
    open.advise = false;
    if (!is_declared) open.race_witnesses = Witnesses::None;
    for (const Witness* start : {&launches.front(), static_cast<const Witness*>(nullptr)}) {
        if (start == nullptr && whole->coverage.unreached.empty()) break;
        KernelResult result = explore(open, start);
        add_ground(*whole, result);
        if (!is_declared) keep_errors_as_notes(result.findings);
        add_findings(*whole, std::move(result.findings));
        if (!whole->obstacle && (is_declared || result.stopped_for(StopCause::TimeLimit)))
            whole->obstacle = result.obstacle;
    }
    std::ranges::stable_sort(whole->findings, {}, &Finding::severity);
    return std::move(*whole);
}

}  // namespace aicsim::sim
