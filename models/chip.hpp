// A part of a target, read from the JSON files in models/targets.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "models/target.hpp"

namespace aicsim::models {

struct Costs;

// The costs that nobody has measured or documented, by name, each with the offset of its `double` in Costs.
using AssumedFigures = std::map<std::string, size_t, std::less<>>;

struct Chip {
    std::string name;
    Target target;
    double clock_mhz = 0;
    std::shared_ptr<const Costs> costs;
    std::shared_ptr<const AssumedFigures> assumed;
};

// `part` is a name, the path of a JSON file, or empty for the target's default. Throws std::runtime_error
// with the cause.
Chip load_chip(isa::Arch arch, const std::string& part = {});

std::vector<std::string> part_names(isa::Arch arch);

}  // namespace aicsim::models
