// MGATHER and MSCATTER move whole rows or single elements between a tile and a table in GM.
#pragma once

#include "isa/vector/moves.hpp"
#include "isa/vector/routine.hpp"

namespace aicsim::isa {

// What becomes of an index past the table.
enum class PastEnd : uint8_t { Used, Clamped, Wrapped, Dropped };

struct TableLookup {
    Tensor table;
    Tile tile;
    Tile indices;  // a view in UB or GM: one row of them for whole rows, else one for each element
    bool by_rows;
    PastEnd past_end;
    int64_t table_rows;
    int64_t table_pitch;  // in elements

    [[nodiscard]] std::vector<int64_t> read_indices(const Memory& memory) const;
    // From the table to the tile, one or more for each index in order. A dropped index gives zeros.
    [[nodiscard]] Moves moves(const std::vector<int64_t>& chosen) const;
    // A single element on a5 needs no threads, so the scalar unit moves it.
    [[nodiscard]] bool is_one_element() const {
        return !by_rows && tile.static_valid_shape && tile.valid_rows == 1 && tile.valid_cols == 1;
    }
};

// The operands must be a tile, a table and the indices, the first two in either order. Objects and gives
// nothing when the target cannot run the call.
std::optional<TableLookup> table_lookup(const Call& call, bool by_rows, PastEnd past_end);

// GM as a tile without a shape, from which to take views and accesses.
Tile as_tile(const Tensor& tensor);

TransferWork row_transfers(const TableLookup& lookup, Space from, Space to);

}  // namespace aicsim::isa
