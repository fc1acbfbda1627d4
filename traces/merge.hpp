// Joining the reports of shards.
#pragma once

#include <span>
#include <vector>

#include "sim/result.hpp"

namespace aicsim::traces {

// The order of kernels in every report: by file, entry and target.
void sort_kernels(std::span<sim::KernelResult> kernels);

// A shard that is missing becomes an incomplete entry, so that a lost CI job cannot pass unnoticed. Throws
// std::runtime_error if a shard is given twice.
sim::Report merge(std::vector<sim::Report> reports);

}  // namespace aicsim::traces
