#include "sim/simulate.hpp"

#include <fmt/core.h>

#include "models/timing/costs.hpp"
#include "sim/analysis/explain_time.hpp"
#include "sim/checkers/checker.hpp"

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

std::string_view mnemonic_at(const Outcome& outcome, isa::SiteId site) {
    return site < outcome.reached.size() ? outcome.reached[site] : "";
}

void warn_of_jammed_queues(const models::Timing& timing, const Outcome& outcome, CheckContext& context) {
    for (const isa::SiteId site : timing.jammed_queues) {
        context.log.add({isa::rule::kDeadlock, site, 0, 1}, [&](Finding& finding) {
            finding.severity = Severity::Warning;
            finding.message =
                "S may stall here for ever on a full queue, whose pipe waits for a set that S has yet to "
                "issue";
            finding.locations = {context.cite.at({site, mnemonic_at(outcome, site)}, "the queue is full")};
            finding.fix = "issue the set before its wait";
        });
    }
}

// simpler hands its tasks to cores that are running already.
models::Chip chip_as_launched(const Simulation& simulation) {
    models::Chip chip = simulation.chip;
    if (simulation.runtime_drains) return chip;
    auto costs = std::make_shared<models::Costs>(*chip.costs);
    costs->launch.per_cluster = 0;
    chip.costs = std::move(costs);
    return chip;
}

std::optional<Obstacle> find_obstacle(const Outcome& outcome, const CheckContext& context) {
    if (outcome.kind == Outcome::Kind::Stopped) {
        Obstacle obstacle{outcome.reason};
        if (outcome.site != 0)
            obstacle.location = context.cite.at({outcome.site, mnemonic_at(outcome, outcome.site)}, "");
        return obstacle;
    }
    if (context.log.overflowed())
        return Obstacle{fmt::format("more than {} findings", FindingLog::kMostFindings)};
    if (!outcome.did_work) return Obstacle{kNothingRan};
    return std::nullopt;
}

}  // namespace

std::optional<Obstacle> run_unchecked(const Simulation& simulation) {
    models::Machine machine(simulation.chip.target, simulation.launch, simulation.gm, simulation.program);
    for (models::Observer* observer : simulation.observers) machine.add_observer(*observer);
    while (machine.advance()) {
    }
    const Outcome& outcome = machine.outcome();
    return outcome.kind == Outcome::Kind::Stopped ? std::optional(Obstacle{outcome.reason}) : std::nullopt;
}

KernelResult simulate(const Simulation& simulation) {
    KernelResult result;
    models::Target target = simulation.chip.target;
    // That long vector instructions keep their order is no promise, so no edit may come to rely on it.
    if (simulation.launch.edits != nullptr) target.streaming_repeats = UINT32_MAX;
    CheckContext context{
        target, simulation.gm, simulation.runtime_drains, {simulation.sources, simulation.gm}, result};
    context.checker_effort = simulation.checker_effort;
    models::Machine machine(target, simulation.launch, simulation.gm, simulation.program);
    std::vector<std::unique_ptr<Checker>> checkers;
    for (const CheckerFactory make : checker_factories())
        machine.add_observer(*checkers.emplace_back(make(context)));
    for (models::Observer* observer : simulation.observers) machine.add_observer(*observer);

    const models::Chip chip = chip_as_launched(simulation);
    if (simulation.timed) result.timing = models::run_timed(machine, chip, simulation.timeline);
    while (machine.advance()) {
    }

    const Outcome& outcome = machine.outcome();
    for (const auto& checker : checkers) checker->finish();
    if (result.timing && outcome.kind == Outcome::Kind::Finished)
        warn_of_jammed_queues(*result.timing, outcome, context);
    if (!result.obstacle) result.obstacle = find_obstacle(outcome, context);
    if (result.timing && outcome.kind == Outcome::Kind::Finished && outcome.did_work) {
        const auto mnemonic = [&](isa::SiteId site) { return mnemonic_at(outcome, site); };
        result.explanation =
            explain_time(*result.timing, chip, simulation.runtime_drains, mnemonic, simulation.sources);
    }
    result.instructions = outcome.instructions;
    result.coverage = measure_coverage(outcome, simulation.sources);
    if (context.checker_effort != nullptr)
        *context.checker_effort += context.log.findings().size() * kEffortPerFinding;
    result.findings = context.log.take();
    return result;
}

}  // namespace aicsim::sim
