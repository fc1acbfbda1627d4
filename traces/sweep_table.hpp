// The variants of a sweep, one to a row.
#pragma once

#include "sim/text/words.hpp"
#include "traces/text.hpp"

namespace aicsim::traces {

// The first row has the headings.
std::vector<sim::Words> sweep_rows(const sim::Report& report);

std::string render_sweep(const sim::Report& report, TextStyle style);
std::string sweep_to_csv(const sim::Report& report);

}  // namespace aicsim::traces
