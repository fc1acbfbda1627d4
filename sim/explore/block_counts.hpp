// More blocks for a kernel that uses its block index, where nobody has said how many it gets.
#pragma once

#include "sim/explore/frontier.hpp"

namespace aicsim::sim {

// The second block has edges of its own, so probing goes on until it has been everywhere too.
void add_second_block(Frontier& frontier, const Probe& base);

// A count that leaves a ragged tail, and a whole chip, on the best of the inputs that two blocks were given.
std::vector<Choice> many_blocks(const Frontier& frontier);

// Whether the index makes no difference to what a block does.
bool are_blocks_alike(Prober& prober, const Choice& choice);

// Whether the blocks share out the work by their number. If not, the kernel is written for one count, which
// only its caller knows.
bool adapts_to_block_count(Prober& prober, const Choice& choice);

// Invented indices are all alike, which sends every store to one place. These set them apart.
Choice with_spread_tables(const Space& space, Choice choice, const std::vector<InputKey>& knobs,
                          int64_t distance);

}  // namespace aicsim::sim
