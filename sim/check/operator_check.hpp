// `check` of an operator in Ascend C: one result from all its cases.
#pragma once

#include <functional>

#include "sim/launch/settings.hpp"

namespace aicsim::sim {

// As many as the settings' budget pays for.
size_t most_cases(const Settings& settings);

KernelResult check_operator(const std::vector<Settings>& cases,
                            const std::function<std::vector<KernelResult>(const Settings&)>& check);

}  // namespace aicsim::sim
