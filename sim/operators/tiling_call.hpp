// Runs an operator's host functions on one call, behind the stand-in contexts. They may crash or spin, so
// this is for a process of its own.
#pragma once

#include "models/chip.hpp"
#include "sim/operators/tiled_call.hpp"

namespace aicsim::sim {

using Attributes = std::vector<ascend_c::AttributeDefinition>;

struct Attempt {
    std::optional<TiledCall> call;  // with the outputs' shapes as the operator infers them
    std::string complaint;
    size_t progress = 0;  // the pieces of its code that ran before it complained
};

Attempt try_tiling(const std::string& type, const ascend_c::Definition& definition,
                   std::vector<CallTensor> tensors, const Attributes& attributes);

// What host code is told from now on.
void show_chip_to_host_code(const models::Chip& chip);

// The pieces of straight code that all calls have run.
uint64_t effort_of_host_code();

}  // namespace aicsim::sim
