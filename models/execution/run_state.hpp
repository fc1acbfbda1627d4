// What all actors of a system share.
#pragma once

#include "models/execution/deferred_effects.hpp"
#include "models/execution/observer_list.hpp"
#include "models/execution/signal_writes.hpp"
#include "models/execution/system.hpp"
#include "models/execution/uncomputed.hpp"

namespace aicsim::models {

struct RunState {
    const Target& target;
    GlobalMemory& gm;
    SystemOptions options;
    uint64_t turn_length;

    ObserverList observers;
    SignalWrites signal_writes;
    bool may_poll = false;  // some task's program may
    Uncomputed uncomputed;
    std::unique_ptr<DeferredEffects> deferred;  // null under the usual schedule
    Outcome outcome;
    std::optional<TaskId> current_task;
    // Steps so far, and those among them that a spinning core would not make.
    uint64_t steps = 0;
    uint64_t productive_steps = 0;

    [[nodiscard]] bool running() const { return outcome.kind == Outcome::Kind::Running; }

    void stop(StopCause cause, std::string reason, isa::SiteId site) {
        if (!running()) return;
        outcome.kind = Outcome::Kind::Stopped;
        outcome.cause = cause;
        outcome.reason = std::move(reason);
        outcome.site = site;
        outcome.task = current_task;
    }
};

}  // namespace aicsim::models
