// The files that simpler's own viewers read: deps.json, chip_swimlane_records.json and name_map.json.
#pragma once

#include "models/timing/profile.hpp"
#include "sim/program/dependency_graph.hpp"

namespace aicsim::sim {

// With several ranks, each has a folder of its own in that one. Throws std::runtime_error with the cause.
void write_simpler_records(const std::string& folder, const DependencyGraph& graph,
                           const models::Schedule& schedule, const LoadedProgram& program, int ranks);

}  // namespace aicsim::sim
