// A program's schedule, for a person and for a trace.
#pragma once

#include "models/timing/profile.hpp"
#include "sim/program/dependency_graph.hpp"

namespace aicsim::sim {

// The schedule is null for a run that was not timed to its end.
ProgramSummary summarise(const DependencyGraph& graph, const models::Schedule* schedule, uint64_t cycles,
                         const LoadedProgram& program, int ranks);

// The first of them, as many as a page can show.
void picture_tasks(const DependencyGraph& graph, const models::Schedule& schedule, SourceMap& sources,
                   Picture& picture);

void draw_tasks(const DependencyGraph& graph, const models::Schedule& schedule, SourceMap& sources, int ranks,
                models::Timeline& timeline);

}  // namespace aicsim::sim
