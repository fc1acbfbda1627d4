// Where a whole program's time goes, as text.
#pragma once

#include "traces/text/page.hpp"

namespace aicsim::traces {

// "12 tasks under host_build_graph"
std::string tasks_of(const sim::ProgramSummary& program);

void put_program(Page& page, const sim::ProgramSummary& program, uint64_t cycles);

}  // namespace aicsim::traces
