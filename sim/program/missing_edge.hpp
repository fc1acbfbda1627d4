// What to say of two tasks of one rank that race.
#pragma once

#include "sim/program/dependency_graph.hpp"
#include "sim/workload.hpp"

namespace aicsim::sim {

// Names the edge, says why the runtime did not add it, and how to declare it.
void advise_edge(const DependencyGraph& graph, const TaskConflict& conflict, Finding& finding);

// Gives one cause to the races that one edge would cure, and puts the race that needs it first.
void group_by_missing_edge(const DependencyGraph& graph, std::vector<Finding>& findings);

}  // namespace aicsim::sim
