// What is known of a race's damage, in words.
#pragma once

#include "sim/result.hpp"

namespace aicsim::traces {

// Empty for a finding that has neither a witness nor a margin.
std::string damage_of(const sim::Finding& finding);

}  // namespace aicsim::traces
