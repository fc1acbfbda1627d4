#include "sim/simulate.hpp"

#include <fmt/format.h>

#include "models/costs.hpp"
#include "sim/analysis/explain_time.hpp"
#include "sim/ascend_c/api_calls.hpp"
#include "sim/ascend_c/fixes.hpp"
#include "sim/ascend_c/protocols.hpp"
#include "sim/checkers/checker.hpp"
#include "sim/checkers/task_findings.hpp"
#include "sim/values/inspector.hpp"

namespace aicsim::sim {
namespace {

using models::Outcome;

constexpr uint64_t kEffortPerFinding = 8000;

Coverage measure_coverage(const Outcome& outcome, SourceMap& sources) {
    std::set<std::reference_wrapper<const SourceLine>, LineFirst> reached;
    for (isa::SiteId site = 1; site < outcome.reached.size(); ++site) {
        const std::string_view mnemonic = outcome.reached[site];
        if (mnemonic.empty()) continue;
        const Location& place = sources.locate(site, mnemonic);
        // An access through a pointer is no site, unless a checkout of pto-isa makes it for a call.
        if ((mnemonic != "load" && mnemonic != "store") || !place.library.empty()) reached.insert(place);
    }
    Coverage coverage{{reached.begin(), reached.end()}};
    if (!std::ranges::is_sorted(coverage.reached, {}, &SourceLine::file)) std::ranges::sort(coverage.reached);
    for (const SourceLine& line : sources.instruction_sites()) {
        if (!reached.contains(line)) coverage.unreached.push_back(line);
    }
    return coverage;
}

void warn_of_jammed_queues(const Outcome& outcome, CheckContext& context) {
    for (const isa::SiteId site : outcome.jammed_queues) {
        context.log.add({isa::rule::kDeadlock, site, 0, 1}, [&](Finding& finding) {
            finding.severity = Severity::Warning;
            finding.message =
                "S may stall here for ever on a full queue, whose pipe waits for a set that S has yet to "
                "issue";
            finding.locations = {context.cite.at({site, outcome.mnemonic_at(site)}, "the queue is full")};
            finding.fix = "issue the set before its wait";
        });
    }
}

models::Chip chip_as_launched(const Simulation& simulation) {
    models::Chip chip = simulation.chip;
    if (!simulation.runtime.keeps_cores_running) return chip;
    auto costs = std::make_shared<models::Costs>(*chip.costs);
    costs->launch.per_cluster = costs->launch.block_interval = costs->accuracy.cold_start = 0;
    chip.costs = std::move(costs);
    return chip;
}

std::optional<Obstacle> find_obstacle(const Outcome& outcome, const CheckContext& context) {
    if (outcome.kind == Outcome::Kind::Stopped && outcome.cause == StopCause::Hang) return std::nullopt;
    if (outcome.kind == Outcome::Kind::Stopped) {
        Obstacle obstacle{.reason = outcome.reason, .cause = outcome.cause};
        if (outcome.site != 0)
            obstacle.location = context.cite.at({outcome.site, outcome.mnemonic_at(outcome.site)}, "");
        // Where on its line a loop was interrupted is a matter of chance.
        const bool is_interrupted =
            outcome.cause == StopCause::Spin || outcome.cause == StopCause::PastBudget;
        if (obstacle.location && is_interrupted) obstacle.location->column = obstacle.location->length = 0;
        if (context.workload != nullptr && outcome.task) name_task(context, *outcome.task, obstacle);
        return obstacle;
    }
    if (context.log.overflowed())
        return Obstacle{fmt::format("more than {} findings", FindingLog::kMostFindings)};
    if (!outcome.did_work)
        return Obstacle{.reason = "no instruction ran", .cause = models::StopCause::NothingRan};
    return std::nullopt;
}

models::SystemOptions options_of(const Simulation& simulation) {
    models::SystemOptions options = simulation.options;
    options.source = simulation.workload;
    options.takes_one_task = simulation.workload == nullptr;
    return options;
}

void submit(const Simulation& simulation, models::System& system) {
    for (models::Observer* observer : simulation.observers) system.add_observer(*observer);
    if (simulation.workload == nullptr) system.submit(simulation.runtime.applied_to(simulation.task));
}

}  // namespace

std::optional<Obstacle> run_unchecked(const Simulation& simulation) {
    models::System system(simulation.chip.target, simulation.gm, options_of(simulation));
    submit(simulation, system);
    system.run();
    const Outcome& outcome = system.outcome();
    if (outcome.kind != Outcome::Kind::Stopped) return std::nullopt;
    return Obstacle{.reason = outcome.reason, .cause = outcome.cause};
}

KernelResult simulate(const Simulation& simulation) {
    KernelResult result;
    models::Target target = simulation.chip.target;
    // That long vector instructions keep their order is no promise, so no edit may come to rely on it.
    if (simulation.options.edits != nullptr) target.streaming_repeats = UINT32_MAX;
    CheckContext context{target, simulation.gm, {simulation.sources, simulation.gm}, result};
    context.checker_effort = simulation.checker_effort;
    if (simulation.inspection.needs_values() && !simulation.options.compute_values)
        throw std::runtime_error("--schedule, --trap and --show need --values on");
    Inspector inspector(simulation.inspection, context, simulation.sources, simulation.timeline);
    const Experiment& experiment =
        simulation.experiment != nullptr ? *simulation.experiment : inspector.experiment();
    models::SystemOptions options = options_of(simulation);
    if (experiment.policy != nullptr) options.policy = experiment.policy;
    options.watcher = experiment.watcher;
    ApiCalls api_calls(context, simulation.sources);
    if (simulation.sources.has_ascend_c()) options.library = &api_calls;
    models::System system(target, simulation.gm, options);
    if (options.library != nullptr) system.add_observer(api_calls);
    context.race_listeners = experiment.listeners;
    context.system = &system;
    context.workload = simulation.workload;
    if (context.workload != nullptr)
        context.log.on_new = [&](Finding& finding) { name_task(context, finding); };
    std::vector<std::unique_ptr<Checker>> checkers;
    for (const CheckerFactory make : checker_factories()) {
        std::unique_ptr<Checker> checker = make(context);
        if (experiment.is_checked || (checker->finds_races() && !experiment.listeners.empty()))
            system.add_observer(*checkers.emplace_back(std::move(checker)));
    }
    for (models::Observer* observer : experiment.observers) system.add_observer(*observer);
    submit(simulation, system);

    const models::Chip chip = chip_as_launched(simulation);
    if (simulation.experiment != nullptr ? experiment.timeline != nullptr : simulation.timed)
        result.timing = models::run_timed(system, chip, experiment.timeline);
    system.run();
    inspector.finish(result);
    if (experiment.at_end) experiment.at_end(simulation.gm, system.outcome());

    const Outcome& outcome = system.outcome();
    for (const auto& checker : checkers) checker->finish();
    if (outcome.kind == Outcome::Kind::Finished) warn_of_jammed_queues(outcome, context);
    const bool hangs =
        context.workload != nullptr && context.workload->is_closed() && !outcome.unanswered.empty();
    if (hangs) report_unanswered_waits(outcome, context);
    if (!result.obstacle && !hangs) result.obstacle = find_obstacle(outcome, context);
    if (!experiment.is_checked) return result;
    if (result.timing && outcome.kind == Outcome::Kind::Finished && outcome.did_work &&
        models::has_one_path(system)) {
        const auto mnemonic = [&](isa::SiteId site) { return outcome.mnemonic_at(site); };
        result.explanation =
            explain_time(*result.timing, chip, simulation.runtime.drains, mnemonic, simulation.sources);
    }
    result.instructions = outcome.instructions;
    result.coverage = measure_coverage(outcome, simulation.sources);
    if (context.checker_effort != nullptr)
        *context.checker_effort += context.log.findings().size() * kEffortPerFinding;
    result.findings = context.log.take();
    account_for_library_protocols(result.findings);
    for (Finding& finding : result.findings) restate_fix_in_ascend_c(finding);
    return result;
}

}  // namespace aicsim::sim
