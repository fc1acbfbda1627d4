// Solves the comparisons that no straight line does: tests of bits and of remainders, and numbers that are
// put together from several inputs, as a struct's members are from its bytes.
#pragma once

#include "sim/explore/survey.hpp"

namespace aicsim::sim {

struct BitFlip {
    int bit;
    const Probe* probe;
};

// Probes the base with each bit of the input turned, and considers them all.
std::vector<BitFlip> flip_each_bit(Frontier& frontier, const Probe& base, const InputKey& knob);

void solve_stubborn_comparisons(Frontier& frontier, const Probe& base,
                                const std::vector<Response>& responses);

}  // namespace aicsim::sim
