#include "models/execution/runtime_actor.hpp"

#include <fmt/format.h>

namespace aicsim::models {

void RuntimeActor::access(const isa::Access& access, isa::SiteId site, std::string_view mnemonic) {
    if (!run_.gm.prepare(access.region, access.type, true))
        throw Stop(StopCause::Crash, fmt::format("`{}` reaches outside every tensor", mnemonic));
    const ActorRange self{node_.runtime_actor(), 1};
    CoreView view{{.arch = run_.target.arch, .actor = self.first}, task_, node_.task.device, self};
    view.name = view.full_name = "the runtime";
    view.at_start = Clock(self.first, self, node_.background);
    const isa::Instruction instruction{.mnemonic = mnemonic, .site = site, .accesses = {access}};
    if (run_.deferred) run_.deferred->settle(view, {&access, 1});
    if (!run_.options.compute_values) run_.uncomputed.admit(view, instruction);
    if (run_.options.takes_one_task) return;

    const Step step{.core = view, .instruction = instruction, .epoch = 1, .start = view.at_start};
    run_.observers.tell(&Observer::on_runtime_step, step);
    node_.background = Clock::background_after(node_.background, self);
}

void RuntimeActor::acquire(const isa::Region& word) {
    Signals signals;
    run_.signal_writes.collect(word, signals);
    Clock known(node_.runtime_actor(), {node_.runtime_actor(), 1}, node_.learned);
    for (const SignalPtr& signal : signals) {
        known.join(signal->clock);
        run_.observers.tell(&Observer::on_task_awaits, task_, *signal);
    }
    node_.learned = known.background();
}

}  // namespace aicsim::models
