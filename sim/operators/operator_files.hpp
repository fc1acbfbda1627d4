// Where the host code of an operator in Ascend C lies: in op_host, beside the op_kernel that holds its
// kernel.
#pragma once

#include <filesystem>

#include "sim/text/words.hpp"

namespace aicsim::sim {

// Empty if the kernel lies in no op_kernel.
std::filesystem::path operator_folder(const std::string& kernel);

// Those that define the operator, its tiling or its shapes for a2a3. None if no file defines an operator.
Words host_sources_of(const std::string& kernel, const Words& its_headers);

// Those in its op_host that define tiling structs.
Words tiling_headers_of(const std::string& kernel);

// The sources that host code may call into: the rest of op_host, and what the repository's operators share.
Words shared_host_sources(const std::string& kernel, const Words& own);

}  // namespace aicsim::sim
