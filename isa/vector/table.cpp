#include "isa/vector/table.hpp"

#include "aicsim/options.hpp"

namespace aicsim::isa {
namespace {

constexpr int64_t kFractalRows = 16;

bool has_layout(const Tensor& table, pto::Layout layout) {
    return table.layout == static_cast<uint8_t>(layout);
}

bool is_nz(const Tile& tile) {
    return !tile.is_row_major() && tile.fractal_order == abi::Order::RowMajor;
}

int64_t table_columns(const TableLookup& lookup) {
    const int64_t* shape = lookup.table.shape;
    return has_layout(lookup.table, pto::Layout::NZ) ? shape[0] * shape[1] * shape[4] : shape[4];
}

uint64_t table_address(const TableLookup& lookup, int64_t row, int64_t col) {
    const Tensor& table = lookup.table;
    int64_t element = row * lookup.table_pitch + col;
    if (has_layout(table, pto::Layout::NZ)) {
        const int64_t block = col / table.shape[4];
        element = block / table.shape[1] * table.stride[0] + block % table.shape[1] * table.stride[1] +
                  row / kFractalRows * table.stride[2] + row % kFractalRows * table.stride[3] +
                  col % table.shape[4] * table.stride[4];
    }
    return table.address + element * size_of(table.type);
}

// Indices are unsigned, so a negative one lies far past the end.
std::optional<int64_t> slot_of(int64_t index, int64_t slots, PastEnd past_end) {
    const int64_t slot = static_cast<uint32_t>(index);
    if (slot < slots || past_end == PastEnd::Used) return slot;
    if (past_end == PastEnd::Dropped || slots <= 0) return std::nullopt;
    return past_end == PastEnd::Clamped ? slots - 1 : slot % slots;
}

void append_row(Moves& moves, const TableLookup& lookup, int64_t row, std::optional<int64_t> slot) {
    const Tile& tile = lookup.tile;
    const int64_t size = tile.element_bytes();
    const int64_t piece = tile.is_fractal() ? tile.fractal_cols() : tile.is_row_major() ? tile.valid_cols : 1;
    for (int64_t col = 0; col < tile.valid_cols; col += piece) {
        moves.push_back({tile.address_of(row, col), slot ? table_address(lookup, *slot, col) : Move::kZeros,
                         std::min(piece, tile.valid_cols - col) * size});
    }
}

// An ND table counts as one run of elements, whatever its strides.
uint64_t element_address(const TableLookup& lookup, int64_t slot) {
    if (!has_layout(lookup.table, pto::Layout::NZ))
        return lookup.table.address + slot * size_of(lookup.table.type);
    return table_address(lookup, slot / table_columns(lookup), slot % table_columns(lookup));
}

bool require_layouts(const Call& call, const Tile& tile, const Tensor& table) {
    const bool nd = has_layout(table, pto::Layout::ND);
    if (tile.space == Space::L1) return require(call, nd && is_nz(tile), "an ND table and an NZ tile in L1");
    if (!require_vec_tiles(call)) return false;
    if (call.vector_unit() == VectorUnit::Registers) {
        if (tile.is_fractal() || has_layout(table, pto::Layout::NZ)) call.unsupported("with fractals in UB");
        return true;
    }
    const bool nz = has_layout(table, pto::Layout::NZ) && table.shape[0] > 0 && table.shape[1] > 0 &&
                    table.shape[3] == kFractalRows && table.shape[4] == elements_per_block(tile);
    return require(call, (nd && tile.is_row_major() && !tile.is_fractal()) || (nz && is_nz(tile)),
                   "an ND table with a row-major tile, or an NZ table with an NZ tile");
}

Tile index_view(const Call& call, const Tile& tile, bool by_rows) {
    const Tile given = call.is_tile(2) ? call.tile(2) : as_tile(call.tensor(2));
    if (by_rows) return run_view(given, tile.is_empty() ? 0 : tile.valid_rows);
    if (call.is_tensor(2)) return view(given, tile.valid_rows, tile.valid_cols, call.tensor(2).stride[3]);
    expect_covering_shape(call, given, tile);
    return with_valid_shape(given, tile.valid_rows, tile.valid_cols);
}

}  // namespace

std::vector<int64_t> TableLookup::read_indices(const Memory& memory) const {
    std::vector<int64_t> chosen;
    for (int64_t row = 0; row < indices.valid_rows; ++row) {
        for (int64_t col = 0; col < indices.valid_cols; ++col)
            chosen.push_back(integer_at(memory, indices, row, col));
    }
    return chosen;
}

Moves TableLookup::moves(const std::vector<int64_t>& chosen) const {
    const int64_t slots = by_rows ? table_rows : table_rows * table_columns(*this);
    Moves all;
    for (int64_t i = 0; i < std::ssize(chosen); ++i) {
        const std::optional<int64_t> slot = slot_of(chosen[i], slots, past_end);
        if (by_rows) {
            append_row(all, *this, i, slot);
        } else {
            all.push_back({tile.address_of(i / tile.valid_cols, i % tile.valid_cols),
                           slot ? element_address(*this, *slot) : Move::kZeros, tile.element_bytes()});
        }
    }
    return all;
}

std::optional<TableLookup> table_lookup(const Call& call, bool by_rows, PastEnd past_end) {
    const Tile tile = call.tile(call.is_tile(0) ? 0 : 1);
    const Tensor table = call.tensor(call.is_tile(0) ? 1 : 0);
    constexpr TypeSet kTypes = types::kFloats | types::kIntegersTo32;
    if (!require_type(call, tile, {kTypes, kTypes | types::kFloats8}) ||
        !require_same_type(call, as_tile(table), tile) || !require_layouts(call, tile, table) ||
        !require(call, call.is_tile(2) == (tile.space == Space::Ub),
                 "indices in a tile for UB, and in GM for L1") ||
        !require(call, tile.valid_rows <= tile.rows && tile.valid_cols <= tile.cols,
                 "a valid shape within its tile")) {
        return std::nullopt;
    }
    const int64_t* shape = table.shape;
    TableLookup lookup{table,          tile,     index_view(call, tile, by_rows),
                       by_rows,        past_end, shape[0] * shape[1] * shape[2] * shape[3],
                       table.stride[3]};
    if (!require_type(call, lookup.indices, {types::kIntegers32, types::kIntegers32})) return std::nullopt;
    if (has_layout(table, pto::Layout::NZ)) {
        lookup.table_rows = shape[2] * kFractalRows;
        if (by_rows) lookup.tile.valid_cols = static_cast<int32_t>(table_columns(lookup));
    } else if (by_rows && call.vector_unit() == VectorUnit::Registers && tile.space == Space::Ub) {
        lookup.table_rows = shape[3];
        lookup.table_pitch = tile.valid_cols;
        require(call, tile.is_empty() || shape[3] <= 1 || table.stride[3] == tile.valid_cols,
                "adjacent table rows as long as the tile's valid ones: it ignores the table's stride");
    }
    return lookup;
}

Tile as_tile(const Tensor& tensor) {
    return {
        {.space = Space::Gm, .type = tensor.type, .order = abi::Order::RowMajor, .address = tensor.address},
        tensor.operand};
}

TransferWork row_transfers(const TableLookup& lookup, Space from, Space to) {
    const Tile rows = valid_view(lookup.tile);
    const auto count = static_cast<uint32_t>(std::max(rows.valid_rows, 1));
    return {from,  to,    static_cast<uint64_t>(rows.valid_rows * row_bytes(rows)),
            count, count, lookup.tile.space == Space::L1};
}

}  // namespace aicsim::isa
