// Why a launch takes as long as it does, for a person.
#pragma once

#include "traces/text/page.hpp"

namespace aicsim::traces {

void put_explanation(Page& page, const sim::Explanation& explanation, uint64_t cycles);

}  // namespace aicsim::traces
