// One launch with every checker watching.
#pragma once

#include "models/chip.hpp"
#include "models/timing/timing.hpp"
#include "sim/result.hpp"
#include "sim/source_map.hpp"

namespace aicsim::sim {

inline constexpr const char* kNothingRan = "no instruction ran";

struct Simulation {
    const models::Chip& chip;
    models::Launch launch;
    models::GlobalMemory& gm;
    models::Program& program;
    SourceMap& sources;
    bool runtime_drains = true;  // false under simpler, which reports completion when the entry returns
    bool timed = true;
    models::Timeline* timeline = nullptr;
    std::vector<models::Observer*> observers;  // besides the checkers
    uint64_t* checker_effort = nullptr;        // is added to, for a caller that keeps to a budget
};

// Fills in what the run shows: obstacle, instructions, coverage, findings, events and timing.
KernelResult simulate(const Simulation& simulation);

// With no checker and no timing. Gives what stopped the run, if anything did.
std::optional<Obstacle> run_unchecked(const Simulation& simulation);

}  // namespace aicsim::sim
