// Verified fixes: a change is offered only after the patched kernel has been explored again.
#pragma once

#include "sim/launch/settings.hpp"

namespace aicsim::sim {

// Gives `edits` to the errors that it can cure, and to the warnings too if asked. The edits of all findings
// are safe together; a finding that another's edits cure has the same ones.
void find_fixes(const Settings& settings, std::vector<KernelResult>& entries, bool with_warnings);

}  // namespace aicsim::sim
