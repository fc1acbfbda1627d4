// What findings and obstacles say of their tasks, in a run that has a workload.
#pragma once

#include "sim/checkers/checker.hpp"

namespace aicsim::sim {

// Its task is the one that is having its turn, unless it has one already.
void name_task(const CheckContext& context, Finding& finding);
void name_task(const CheckContext& context, models::TaskId task, Obstacle& obstacle);

// The deadlock of tasks that wait for values which no task is going to write.
void report_unanswered_waits(const models::Outcome& outcome, CheckContext& context);

}  // namespace aicsim::sim
