// Finds the 64-bit integers that a kernel uses as addresses, by giving it one and seeing whether it goes
// there.
#pragma once

#include "sim/explore/trials.hpp"

namespace aicsim::sim {

class AddressFinder {
public:
    // For a launch that went astray: the space in which those integers point to invented buffers, if it has
    // any.
    std::optional<Space> widened(const Trials& trials, const Trial& astray);

private:
    // Each input is tried once for each place at which a launch goes astray.
    std::set<std::pair<InputKey, size_t>> tried_;
};

}  // namespace aicsim::sim
