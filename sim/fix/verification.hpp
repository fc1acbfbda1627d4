// A fix is offered only after the patched kernel has been compiled and explored again.
#pragma once

#include <functional>

#include "sim/launch/settings.hpp"

namespace aicsim::sim {

using Recheck = std::function<std::vector<KernelResult>(const Settings&)>;

// Checks the file once with the proposals of all its entries. The edits that are left are safe together, and
// a finding that another's edits cure has the same ones.
void verify_fixes(const Settings& settings, std::vector<KernelResult>& entries, const Recheck& recheck);

}  // namespace aicsim::sim
