// --record for a whole program: its tasks as launches of their kernels.
#pragma once

#include "sim/launch/input_log.hpp"
#include "sim/launch/record_file.hpp"
#include "sim/program/dependency_graph.hpp"

namespace aicsim::sim {

std::vector<Recording> record_tasks(const DependencyGraph& graph, const InputLog& log,
                                    const Settings& settings);

}  // namespace aicsim::sim
