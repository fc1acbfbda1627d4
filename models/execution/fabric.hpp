// What the cores of one launch share.
#pragma once

#include "models/execution/audience.hpp"
#include "models/execution/cross_core.hpp"
#include "models/execution/machine.hpp"
#include "models/execution/publications.hpp"
#include "models/execution/uncomputed.hpp"

namespace aicsim::models {

struct Fabric {
    const Target& target;
    Launch launch;
    GlobalMemory& gm;
    Program& program;

    Audience audience;
    CrossCoreCounters counters{audience.all()};
    Publications publications{program.may_poll()};
    Uncomputed uncomputed;
    Outcome outcome;
    // Steps so far, and those among them that a spinning core would not make.
    uint64_t steps = 0;
    uint64_t productive_steps = 0;

    // Whether one core may poll for what another writes.
    [[nodiscard]] bool publishes() const {
        return publications.may_be_polled() && (launch.blocks > 1 || launch.kind == isa::LaunchKind::Mixed);
    }
    [[nodiscard]] bool running() const { return outcome.kind == Outcome::Kind::Running; }

    void stop(std::string reason, isa::SiteId site) {
        if (!running()) return;
        outcome.kind = Outcome::Kind::Stopped;
        outcome.reason = std::move(reason);
        outcome.site = site;
    }
};

}  // namespace aicsim::models
