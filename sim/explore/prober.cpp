#include "sim/explore/prober.hpp"

#include "sim/launch/launch.hpp"

namespace aicsim::sim {
namespace {

constexpr Effort kEffortPerProbe = 15'000;
constexpr Effort kEffortPerProbedCore = 20'000;
constexpr Effort kEffortPerEvent = 30;
constexpr Effort kEffortPerProbedCall = 200;
// What a probe that runs instructions may spend on them, for each event that it is allowed.
constexpr Effort kInstructionEffortPerEvent = 200;
constexpr Effort kLeastInstructionEffort = 10'000'000;

}  // namespace

const Probe* Prober::find(const Choice& choice) const {
    const auto found = index_.find(choice);
    return found != index_.end() ? found->second : nullptr;
}

const Probe& Prober::run(const Choice& choice, uint64_t event_limit) {
    const Probe* known = find(choice);
    if (known != nullptr && (!known->was_cut_short || known->event_limit >= event_limit)) return *known;

    Probe& probe = probes_.emplace_back(Probe{.choice = choice, .event_limit = event_limit});
    const Effort limit = kLeastInstructionEffort + event_limit * kInstructionEffortPerEvent;
    CallHasher hasher(is_dry_);
    Meter meter(limit, needs_values_);
    const int blocks = space_.blocks(choice).value_or(1);
    const Launched launched = [&] {
        const DecisionRecorder recorder(probe.decisions, event_limit, kPastBudget);
        return launch(kernel_, space_.inputs(choice),
                      {.blocks = blocks,
                       .timed = false,
                       .needs_values = needs_values_,
                       .observers = {&meter},
                       .filled_bytes_limit = limit,
                       .tap = &hasher});
    }();
    space_.learn_types(launched.element_types);
    probe.calls = hasher.finish(kernel_.entries.kind(), blocks);
    probe.knobs = space_.knobs_among(launched.consulted);
    probe.has_ended = !launched.result.obstacle;
    probe.was_cut_short =
        probe.decisions.events > event_limit || meter.effort() > limit || launched.filled_bytes > limit;
    effort_ += kEffortPerProbe + hasher.cores() * kEffortPerProbedCore +
               probe.decisions.events * kEffortPerEvent + probe.calls.count * kEffortPerProbedCall +
               meter.effort() + launched.filled_bytes;
    return *(index_[choice] = &probe);
}

void Prober::run_instructions_too(bool with_values) {
    is_dry_ = false;
    needs_values_ = with_values;
    index_.clear();
}

}  // namespace aicsim::sim
