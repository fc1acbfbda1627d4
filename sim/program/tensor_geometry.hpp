// Where a view lies in its buffer, and when simpler takes two views to overlap.
#pragma once

#include <aicsim/orchestration_abi.hpp>

#include "sim/launch/simpler.hpp"

namespace aicsim::sim {

// In elements, from its first to its last.
uint64_t extent_of(const abi::TaskTensor& tensor);
// Whether that span holds the address.
bool spans(const abi::TaskTensor& tensor, uint64_t address);

enum class Overlap : uint8_t { None, Some, Covers };

// By boxes where the two are laid out alike, and otherwise by their spans. A finer test would lose edges that
// the real runtime has.
Overlap overlap_of(const abi::TaskTensor& later, const abi::TaskTensor& earlier);

simpler::Descriptor descriptor_of(const abi::TaskTensor& tensor);

}  // namespace aicsim::sim
