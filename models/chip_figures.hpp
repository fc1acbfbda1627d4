// The names by which chip files refer to the figures of a chip.
#pragma once

#include <map>
#include <string>
#include <variant>

#include "models/costs.hpp"
#include "models/target.hpp"

namespace aicsim::models {

struct Figure {
    std::variant<double*, int*, uint32_t*, uint64_t*, bool*> place;
    double least = 0;
    double most = 0;
};

// Each figure's place among these, and the values that make sense for it.
std::map<std::string, Figure> figures_of(Target& target, double& clock_mhz, Costs& costs);

// The text of the target's file in models/targets, as it was when the library was built.
std::string_view built_in_target(isa::Arch arch);

}  // namespace aicsim::models
