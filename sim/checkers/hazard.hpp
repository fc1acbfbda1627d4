// Whether two accesses that share a byte, one of them a write, are a fault.
#pragma once

#include "models/execution/observer.hpp"
#include "models/target.hpp"
#include "sim/history/access_history.hpp"

namespace aicsim::sim {

enum class Hazard : uint8_t {
    None,
    Unordered,
    ScalarWriteThenVectorRead,  // issued in order but with no flag; seen to fail on devices
    ScalarWriteThenOther,       // likewise, but working kernels rely on it
    LongVectorChain,            // V after V with no barrier, on operands long enough to stream
    DistantVectorChain,         // likewise, with as much other work between the two
    AccumulatorRestart,         // a matmul restarts an accumulator that another may be writing
    ScalingThenUse,   // FIX fills the Scaling table and then quantises with it; working kernels rely on it
    OnChipOverwrite,  // a transfer overwrites an earlier one of its pipe that did not touch GM; likewise
    TwinPush,         // both vector cores fill one slot of a TPipe
};

isa::Severity severity_of(Hazard hazard);

// `step` makes the second access; the first has already taken effect.
Hazard judge(const models::Target& target, const Touch& first, const Touch& second, const models::Step& step,
             const isa::Access& access);

}  // namespace aicsim::sim
