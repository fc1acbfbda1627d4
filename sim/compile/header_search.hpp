// Finds a header that no -I folder holds in the kernel's own repository, where its build would.
#pragma once

#include "sim/compile/request.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {

// The folders that may be meant to supply `name`, spelled as the kernel's path is: none, the one that the
// evidence points to, or those between which it cannot decide.
Words folders_for_header(const CompileRequest& request, const std::string& name);

// Ascend C operators are built side by side, without their op_kernel folders, so `../other/x.h` names
// other/op_kernel/x.h wherever that operator lies.
std::optional<std::string> header_of_other_operator(const CompileRequest& request, const std::string& name);

}  // namespace aicsim::sim
