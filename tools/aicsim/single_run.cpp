#include "tools/aicsim/single_run.hpp"

#include "sim/advice/advice.hpp"
#include "sim/check/launch_witnesses.hpp"
#include "sim/check/recorded_check.hpp"
#include "sim/dump.hpp"
#include "sim/explore/busy_start.hpp"
#include "sim/explore/evidence.hpp"
#include "sim/explore/run_command.hpp"
#include "sim/explore/slot_use.hpp"
#include "sim/fix/proposals.hpp"
#include "sim/launch/build_folder.hpp"
#include "sim/launch/launch_file.hpp"
#include "sim/launch/muted_output.hpp"
#include "sim/launch/watchdog.hpp"
#include "sim/launch/worker.hpp"
#include "sim/launch/wrappers.hpp"
#include "sim/operators/cases.hpp"
#include "traces/trace.hpp"

namespace aicsim::tools {
namespace {

// The command names the inputs that `run` has chosen, since with others given it might choose differently.
std::string command_of(const sim::Settings& settings, const sim::Space& space,
                       const sim::KernelResult& result) {
    const sim::Inputs usual = sim::Space(space.signature(), settings).inputs({});
    const sim::Arguments before = usual.arguments(space.signature());
    sim::Arguments changes = space.inputs({}).arguments(space.signature());
    std::erase_if(changes, [&](const auto& argument) { return std::ranges::count(before, argument) > 0; });
    return sim::shortest_run_command(settings, changes,
                                     result.blocks > 1 ? std::optional(result.blocks) : std::nullopt);
}

void look_into_races(const sim::Kernel& kernel, const sim::Space& space, sim::KernelResult& result) {
    const sim::Settings& settings = kernel.file.settings;
    if (!result.prints && std::ranges::none_of(result.findings, sim::is_race)) return;
    const sim::WitnessedRun run =
        sim::witnessed_launch(kernel, space.inputs({}), result.blocks, command_of(settings, space, result));
    sim::add_witnesses_in_budget(result, run, settings.wanted_witnesses());
    if (result.prints) sim::add_races_behind_prints(result, run.rerun);
}

sim::KernelResult run_from(const sim::Kernel& kernel, const sim::Space& space, const RunFiles& files,
                           bool may_start_again) {
    const sim::Settings& settings = kernel.file.settings;
    auto trace = files.trace.empty()
                     ? nullptr
                     : traces::open_trace(files.trace, *kernel.sources, kernel.file.chip.clock_mhz);
    auto dump = sim::open_dump(files.dump);
    const sim::Inputs inputs = space.inputs({});
    sim::Launched launched = sim::launch(kernel, inputs,
                                         {.timeline = trace.get(),
                                          .dump = dump.get(),
                                          .saves = files.saves,
                                          .inspection = settings.inspection});
    // A debugger would stop in each further launch.
    if (!settings.is_for_debugger) {
        std::optional<sim::MutedOutput> muted(std::in_place);
        if (may_start_again && sim::needs_better_start(launched)) {
            if (const auto busy = sim::find_busy_start(kernel, space, launched)) {
                muted.reset();
                trace.reset();
                dump.reset();
                return run_from(kernel, *busy, files, false);
            }
        }
        sim::weigh_findings(kernel, space, launched.result);
        sim::find_causes(kernel, space, launched.result);
        look_into_races(kernel, space, launched.result);
        const sim::AdvisedLaunch advised{inputs, launched.result.blocks};
        if (settings.advise) sim::add_advice(launched.result, kernel, {&advised, 1});
    }
    sim::stop_watchdog();
    sim::cite_generators(launched.result);
    if (trace) trace->finish(launched.result);
    if (dump) dump->close();
    return std::move(launched.result);
}

}  // namespace

sim::Settings resolved_for_run(const sim::Settings& command_line) {
    const std::vector<sim::Settings> choices = sim::SettingsResolver(command_line).resolve(command_line.file);
    sim::Settings settings = choices.front();
    if (choices.size() > 1) settings.entry.clear();
    return settings;
}

std::vector<sim::KernelResult> run_once(const sim::Settings& settings, const RunFiles& files) {
    const sim::KernelFile file = sim::KernelFile::compile(sim::cases_of(settings, 1).front());
    const sim::Wrappers wrappers(file.settings);
    if (!settings.is_for_debugger) sim::start_watchdog(settings.limits);
    const std::vector<sim::CoreEntries> entries = file.entries();
    if (entries.size() > 1)
        throw std::runtime_error("several entries: choose one of " + sim::list_names(entries) +
                                 " with --entry");
    sim::KernelFile wrapped = wrappers.applied_to(file, entries.front());
    const auto recorded = sim::recorded_launches(file.settings, entries.front().all().front()->name);
    if (!recorded.empty() && file.settings.args.empty())
        wrapped.settings = sim::with_inputs_of(recorded.front(), wrapped.settings);
    const auto run = [&] {
        const sim::Kernel kernel = sim::with_slots_as_used(sim::Kernel(wrapped, entries.front()));
        return std::vector{run_from(kernel, sim::Space(kernel.signature, wrapped.settings), files, true)};
    };
    return sim::attempt(run, file.blank_result(entries.front()));
}

}  // namespace aicsim::tools
