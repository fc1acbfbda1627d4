// Finds a header that no -I folder holds in the kernel's own repository, where its build would.
#pragma once

#include "sim/compile/request.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {

// The folders that may be meant to supply `name`, spelled as the kernel's path is: none, the one that the
// evidence points to, or those between which it cannot decide.
Words folders_for_header(const CompileRequest& request, const std::string& name);

}  // namespace aicsim::sim
