// The text of a race: both accesses, what is missing and where it goes.
#pragma once

#include "sim/checkers/hazard.hpp"

namespace aicsim::sim {

struct Race {
    Hazard hazard;
    // On one core, in program order.
    Touch first, second;
    std::string_view first_core, second_core;
    bool is_between_tasks = false;  // which those then name; the remedy is left to their workload
};

void describe(const Race& race, const Citations& cite, Finding& finding);
// Turns a race between the two vector cores of a block, at one TPUSH, into a warning.
void describe_as_twin_push(Finding& finding);

}  // namespace aicsim::sim
