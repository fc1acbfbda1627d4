// The check of an entry whose real launches are known. They decide its verdict; exploration adds notes.
#pragma once

#include "sim/launch/kernel.hpp"

namespace aicsim::sim {

// Explores the kernel within these settings, from a first launch with these arguments and blocks.
using Exploration = std::function<KernelResult(const Settings& settings, const Witness* start)>;

std::vector<Witness> recorded_launches(const Settings& settings, const std::string& entry);

// The same settings with the launch's inputs as given ones. What the user typed still wins.
Settings with_inputs_of(const Witness& launch, Settings settings);

KernelResult check_recorded(const std::vector<Witness>& launches, const Settings& settings,
                            const Exploration& explore);

}  // namespace aicsim::sim
