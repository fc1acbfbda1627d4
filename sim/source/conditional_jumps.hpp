// Whether a basic block ends in a decision. The coverage hooks say which blocks ran, but not that.
#pragma once

#include <cstdint>
#include <optional>

namespace aicsim::sim {

// `block` is where the hook at the start of a basic block returns to, in a loaded kernel. Gives an address
// within the conditional jump that ends the block, if one does.
std::optional<uintptr_t> conditional_jump_of(uintptr_t block);

}  // namespace aicsim::sim
