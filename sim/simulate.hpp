// One launch with every checker watching.
#pragma once

#include "models/chip.hpp"
#include "models/timing/timing.hpp"
#include "sim/inspection.hpp"
#include "sim/result.hpp"
#include "sim/runtime.hpp"
#include "sim/source_map.hpp"
#include "sim/workload.hpp"

namespace aicsim::sim {

struct Experiment;

struct Simulation {
    const models::Chip& chip;
    models::Task task;
    models::SystemOptions options;
    models::GlobalMemory& gm;
    SourceMap& sources;
    const Runtime& runtime = kAclRuntime;
    bool timed = true;
    models::Timeline* timeline = nullptr;
    std::vector<models::Observer*> observers;  // besides the checkers
    uint64_t* checker_effort = nullptr;        // is added to, for a caller that keeps to a budget
    Workload* workload = nullptr;              // in place of `task`
    Inspection inspection;
    const Experiment* experiment = nullptr;  // in place of `inspection`, `timed` and `timeline`
};

// Fills in what the run shows: obstacle, instructions, coverage, findings, events and timing.
KernelResult simulate(const Simulation& simulation);

// With no checker and no timing. Gives what stopped the run, if anything did.
std::optional<Obstacle> run_unchecked(const Simulation& simulation);

}  // namespace aicsim::sim
