// Which results are undefined because their sources are.
#pragma once

#include <span>

#include "isa/memory.hpp"

namespace aicsim::isa {

// Of any among `count` elements of a plain row-major tile, from (row, col) on.
inline Taint taint_of_run(Definedness& definedness, const Tile& tile, int64_t row, int64_t col,
                          int64_t count) {
    return definedness.of(tile.space, tile.address_of(row, col),
                          static_cast<uint64_t>(count) * size_of(tile.type));
}

// Each valid element of `dst` depends on the same element of every source. All are plain and row-major.
void propagate_elementwise(Definedness& definedness, const Tile& dst, std::span<const Tile> sources);

}  // namespace aicsim::isa
