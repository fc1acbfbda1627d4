// All cross-core signals of a chip pass through one scheduler, one at a time.
#pragma once

#include <cstdint>
#include <map>

namespace aicsim::models {

class SignalHub {
public:
    // Books the first free turn from `cycle` on, and gives the wait for it. Units run ahead of the clock, so
    // they ask in any order, but never for much before `now`.
    uint64_t wait_for_turn(uint64_t cycle, double interval, uint64_t now);

private:
    std::map<uint64_t, uint64_t> booked_;  // runs of turns: the first, and one past the last
};

}  // namespace aicsim::models
