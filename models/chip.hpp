// A part of a target, read from the JSON files in models/targets.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/target.hpp"

namespace aicsim::models {

struct Costs;

struct Chip {
    std::string name;
    Target target;
    double clock_mhz = 0;
    std::shared_ptr<const Costs> costs;
};

// `part` is a name, the path of a JSON file, or empty for the target's default. Throws std::runtime_error
// with the cause.
Chip load_chip(isa::Arch arch, const std::string& part = {});

std::vector<std::string> part_names(isa::Arch arch);

}  // namespace aicsim::models
