#include "sim/fix/rehearsal.hpp"

#include "sim/explore/shrink.hpp"

namespace aicsim::sim {

Rehearsed Rehearsal::run(const Trial& trial, std::span<const Addition> additions, bool timed,
                         models::Observer* observer) {
    AdditionsInRun in_run(additions, texts_, *trials_.kernel().sources);
    LaunchOptions options{.blocks = trial.result.blocks,
                          .timed = timed,
                          .needs_values = trials_.needs_values(),
                          .additions = &in_run};
    if (observer != nullptr) options.observers.push_back(observer);
    KernelResult result = launch(trials_.kernel(), trials_.space().inputs(trial.choice), options).result;
    effort_ += trial.effort * (timed ? 2 : 1);

    Rehearsed rehearsed{.is_harmless = result.obstacle.has_value() == trial.result.obstacle.has_value(),
                        .cycles = result.timing ? result.timing->cycles : 0};
    for (Finding& finding : result.findings) {
        FindingIdentity identity(finding);
        const Finding* known = finding_in(trial, identity);
        // Only the timed model sees a full queue.
        const bool is_of_timing =
            finding.rule == isa::rule::kDeadlock && finding.severity == Severity::Warning;
        if (is_of_timing && known == nullptr) continue;
        rehearsed.is_harmless &= known != nullptr && known->severity <= finding.severity;
        rehearsed.faults.try_emplace(std::move(identity), std::move(finding));
    }
    return rehearsed;
}

}  // namespace aicsim::sim
