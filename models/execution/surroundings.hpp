// Where an actor runs.
#pragma once

#include "models/execution/device.hpp"
#include "models/execution/run_state.hpp"

namespace aicsim::models {

struct Surroundings {
    RunState& run;
    CrossCoreCounters& counters;
    Core& core;
    const CoreView& view;
};

}  // namespace aicsim::models
