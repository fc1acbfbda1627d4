// Many tiling functions leave it to their callers that shapes and attributes fit each other. This finds out
// whether an invented call rests on that.
#pragma once

#include "sim/operators/shape_search.hpp"
#include "sim/operators/tiling_call.hpp"

namespace aicsim::sim {

// As --arg names it. Empty if the tiling follows from one shape, or from what the user has given.
std::string loose_argument_of(const ShapeSearch& search, const TiledCall& call, const Attributes& attributes);

}  // namespace aicsim::sim
