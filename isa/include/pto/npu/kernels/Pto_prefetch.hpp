#pragma once

#include "pto/pto-inst.hpp"

namespace pto {

// Called from the host to warm L2, which holds no state in the simulator.
template <bool kUsesSdma = true, int kVectorCores = -1>
void PTO_PREFETCH(void* /*tensor*/, uint64_t /*bytes*/, void* /*stream*/) {}

}  // namespace pto
