// a5's path from UB to L1. It moves whole blocks of 32 bytes and keeps the layout.
#include <utility>

#include "isa/transfer/layout.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/transfer/routes.hpp"
#include "isa/transfer/transfer.hpp"

namespace aicsim::isa {
namespace {

int64_t whole_blocks(int64_t bytes) {
    return bytes / kBlock * kBlock;
}

// TMOV and TEXTRACT pack the destination's valid shape.
Runs extraction(const TileMove& move) {
    const auto& [kind, to, from, row, col] = move;
    const int64_t bytes = from.element_bytes();
    if (layout_of(from) == TileLayout::Nd) {
        return {.from = (row * from.valid_cols + col) * bytes,
                .bytes = whole_blocks(bytes * to.valid_rows * to.valid_cols)};
    }
    require(layout_of(from) == TileLayout::Nz, "moves ND or NZ tiles to L1, but $1 is {}",
            name(layout_of(from)));
    const int64_t length = round_up<int64_t>(to.valid_rows, kFractalRows) * kBlock;
    return {.from = nz_offset(from, row, col * bytes),
            .bytes = length,
            .loops = {
                {divide_up(to.valid_cols * bytes, kBlock), length, length + (from.rows - to.rows) * kBlock}}};
}

Runs nd_insertion(const TileMove& move) {
    const auto& [kind, to, from, row, col] = move;
    const int64_t bytes = from.element_bytes();
    const int64_t width = from.valid_cols * bytes;
    const int64_t corner = (row * to.cols + col) * bytes;
    if (width < kBlock) return {.to = corner, .bytes = round_up(from.valid_rows * width, kBlock)};
    const int64_t length = whole_blocks(width);
    return {.to = corner,
            .bytes = length,
            .loops = {{from.valid_rows, length + whole_blocks(to.cols * bytes - width),
                       length + whole_blocks(from.cols * bytes - width)}}};
}

Runs nz_insertion(const TileMove& move, bool whole_fractals) {
    const auto& [kind, to, from, row, col] = move;
    const int64_t pitch = (to.is_row_major() && !whole_fractals ? to.cols : to.rows) * kBlock;
    const int64_t first = bytes_of(from.type, col);
    return {.to = first / kBlock * pitch + row * kBlock + first % kBlock,
            .bytes = round_up<int64_t>(from.valid_rows, whole_fractals ? kFractalRows : 1) * kBlock,
            .loops = {{divide_up(bytes_of(from.type, from.valid_cols), kBlock), pitch, from.rows * kBlock}}};
}

Runs zn_insertion(const TileMove& move) {
    const auto& [kind, to, from, row, col] = move;
    require(layout_of(to) == TileLayout::Zn, "inserts a ZN tile only into another");
    const pto::CompactMode mode = compact_mode(from);
    const int64_t packed =
        round_up<int64_t>(from.valid_cols, kFractalRows) + (mode == pto::CompactMode::RowPlusOne);
    const int64_t first = bytes_of(from.type, row);
    return {.to = (first / kBlock * to.cols + col) * kBlock + first % kBlock,
            .bytes = from.valid_cols * kBlock,
            .loops = {{divide_up(bytes_of(from.type, from.valid_rows), kBlock), to.cols * kBlock,
                       (mode == pto::CompactMode::Null ? from.cols : packed) * kBlock}}};
}

Runs insertion(const TileMove& move, bool is_split) {
    const TileLayout layout = layout_of(move.from);
    if (layout == TileLayout::Nz) return nz_insertion(move, is_split);
    require(!is_split, "splits only the move of an NZ tile");
    if (layout == TileLayout::Zn) return zn_insertion(move);
    require(move.from.is_row_major(), "cannot insert the {} tile $1 into L1", name(layout));
    return nd_insertion(move);
}

}  // namespace

void move_vec_to_mat(const Call& call, const TileMove& move) {
    require(call.target().cluster_shares_memories, "has no path from UB to L1; the data must go through GM");
    require(move.to.type == move.from.type, "cannot convert the {} of $1 to the {} of $0",
            name(move.from.type), name(move.to.type));
    const auto parts = call.option<int64_t>("TInsertMode", 1);
    Runs runs = move.kind == TileMove::Kind::Insert ? insertion(move, parts > 1) : extraction(move);
    const Place to = Place(move.to).plus(std::exchange(runs.to, 0));
    const Place from = Place(move.from).plus(std::exchange(runs.from, 0));
    Transfer transfer(to, from);
    transfer.copy(runs);
    transfer.set_issues(parts);
    transfer.emit(call, Pipe::Mte3);
}

}  // namespace aicsim::isa
