// What memory holds under a schedule before anything has written it.
#pragma once

#include <span>

namespace aicsim::models {

// The same bytes each time. As half, bfloat16 and float they are finite numbers of both signs, from 2
// upwards.
void fill_with_junk(std::span<std::byte> bytes);

}  // namespace aicsim::models
