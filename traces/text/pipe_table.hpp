// Where each pipe's time goes, with bars.
#pragma once

#include "models/timing/timing.hpp"
#include "traces/text/page.hpp"

namespace aicsim::traces {

// Past one cluster, the cores of a kind are shown as their mean, with the range of their busy cycles.
void put_pipe_table(Page& page, const models::Timing& timing);

}  // namespace aicsim::traces
