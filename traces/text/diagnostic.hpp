// One finding or obstacle as text.
#pragma once

#include "sim/result.hpp"
#include "traces/text/page.hpp"

namespace aicsim::traces {

// `kernel` names where it was found, for a report on several; it may be empty.
void put_finding(Page& page, const sim::Finding& finding, std::string_view kernel = {});
// In one line, for a finding that has been printed for another kernel.
void put_repeat(Page& page, const sim::Finding& finding, std::string_view kernel);
void put_obstacle(Page& page, const sim::Obstacle& obstacle);

// Those outside the baseline, up to as many as anyone could read. Errors come first.
std::vector<const sim::Finding*> printed_findings(const sim::KernelResult& kernel);
// Says how many are left out, if any.
void put_omitted(Page& page, const sim::KernelResult& kernel);

// n=1 scale=0.5
std::string spelled(const sim::Arguments& arguments);
std::string title_of(const sim::TaskLabel& task);
// The file, and the entry if it is known.
std::string title_of(const sim::KernelResult& kernel);

}  // namespace aicsim::traces
