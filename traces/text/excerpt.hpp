// The user's source lines with their labels, in the manner of a compiler.
#pragma once

#include <span>

#include "sim/result.hpp"
#include "traces/text/page.hpp"

namespace aicsim::traces {

// The width of the largest line number.
size_t gutter_width(std::span<const sim::Location> locations);

// The first location is the primary one, and is underlined in `ink`.
void put_excerpt(Page& page, std::span<const sim::Location> locations, Ink ink);

}  // namespace aicsim::traces
