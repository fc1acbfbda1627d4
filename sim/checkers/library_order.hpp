// What a checkout of pto-isa leaves unordered on purpose, and devices are known to get right.
#pragma once

#include "sim/checkers/citations.hpp"
#include "sim/checkers/hazard.hpp"

namespace aicsim::sim {

// V overwrites what V has read or written, either inside one tile instruction or in the library's scratch
// area.
bool is_librarys_own_order(const Touch& first, const Touch& second, const Citations& cite);

}  // namespace aicsim::sim
