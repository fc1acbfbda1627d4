// Call stacks in loaded kernels, interned. There is one table in a process, and it takes no lock.
#pragma once

#include <cstdint>
#include <vector>

#include "isa/vocabulary.hpp"

namespace aicsim::sim {

// `frame` is __builtin_frame_address(0) of a function that kernel code called directly.
isa::SiteId site_of_caller(const void* frame);

// For a signal, from the interrupted registers. Zero if `pc` is in no kernel.
isa::SiteId site_of_interrupt(uintptr_t pc, const void* frame);

// An address inside each call instruction, innermost first.
std::vector<uintptr_t> stack_of(isa::SiteId site);

}  // namespace aicsim::sim
