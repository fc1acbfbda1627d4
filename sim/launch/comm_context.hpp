// The record through which a kernel finds the other ranks' windows.
#pragma once

#include <span>

#include "models/global_memory.hpp"

namespace aicsim::sim {

const models::Buffer& allocate_comm_context(models::GlobalMemory& gm, int rank);
// `windows` are those of all ranks. It adds a workspace for asynchronous copies.
void fill_comm_context(models::GlobalMemory& gm, const models::Buffer& context, int rank,
                       std::span<const models::Buffer* const> windows);

}  // namespace aicsim::sim
