// Moves that bring a plain Vec tile into one of the cube's layouts.
#include "isa/transfer/blocking.hpp"
#include "isa/transfer/in_ub.hpp"
#include "isa/transfer/layout.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/transfer/routes.hpp"
#include "isa/vector/checks.hpp"

namespace aicsim::isa {
namespace {

constexpr uint64_t kLibraryScratch = 184 * 1024;
constexpr int64_t kLibraryScratchBytes = 8 * 1024;

// Rows from one column of fractals to the next.
int64_t nz_pitch(VectorUnit vector_unit, const Tile& tile) {
    if (vector_unit == VectorUnit::Repeats) return tile.rows;
    return round_up<int64_t>(tile.valid_rows, kFractalRows) +
           (compact_mode(tile) == pto::CompactMode::RowPlusOne);
}

// a2a3 cannot copy an odd number of bytes, so it takes them through half and back.
void add_detour_through_scratch(Instruction& instruction, int64_t rows) {
    const auto bytes = static_cast<uint64_t>(std::min(rows * 2 * kBlock, kLibraryScratchBytes));
    instruction.inner_barrier = true;
    for (Access& access : instruction.accesses) {
        access.starts_after_barrier = access.writes();
        access.ends_before_barrier = true;
    }
    instruction.accesses.push_back({.region = {Space::Ub, kLibraryScratch, bytes},
                                    .kind = Access::Kind::Write,
                                    .role = Access::Role::HiddenScratch,
                                    .ends_before_barrier = true});
}

// Rows of `pairs` scale pairs. The library clears the rows that fill up the last fractal in the source
// itself.
void gather_scale_rows(const Call& call, const TileMove& move, const Tile& tmp) {
    const int64_t pairs = move.to.valid_cols / 2;
    const int64_t rows = round_up<int64_t>(move.to.valid_rows, kFractalRows);
    Transfer clearing(move.from);
    clearing.fill({.to = move.to.valid_rows * pairs * 2, .bytes = (rows - move.to.valid_rows) * pairs * 2},
                  0);
    Instruction preparation = clearing.instruction(Pipe::V);
    preparation.hidden = true;
    const Place indices(tmp);
    indices.declare(preparation, indices.run(0, 2 * kBlock + rows / kFractalRows * pairs * 2),
                    Access::Kind::Write, Access::Role::Temporary);
    call.emit(std::move(preparation));

    Transfer transfer(move.to, move.from);
    Blocking{2, rows, pairs * 2, pairs * kBlock, {{pairs, kBlock, 2}}}.copy(transfer);
    emit_vector_move(call, transfer.instruction(Pipe::V));
}

void interleave_scale_rows(const Call& call, const TileMove& move) {
    const int64_t pairs = move.from.valid_rows / 2;
    const int64_t cols = move.from.valid_cols;
    Transfer transfer(move.to, move.from);
    transfer.copy({.bytes = 1,
                   .loops = {{2, 1, cols},
                             {kFractalRows, 2, 1},
                             {pairs, kBlock, 2 * cols},
                             {cols / kFractalRows, pairs * kBlock, kFractalRows}}});
    emit_vector_move(call, transfer.instruction(Pipe::V));
}

}  // namespace

void move_nd_to_nz(const Call& call, const TileMove& move) {
    const auto& [kind, to, from, row, col] = move;
    require(to.space == Space::Ub && from.space == Space::Ub && layout_of(to) == TileLayout::Nz &&
                layout_of(from) == TileLayout::Nd && to.type == from.type,
            "needs ${} to be an NZ and ${} an ND Vec tile, of one type", to.operand, from.operand);
    const bool extracts = kind == TileMove::Kind::Extract;
    const int64_t rows = extracts ? to.valid_rows : from.valid_rows;
    // TMOV counts packed types in bytes.
    const int64_t width = extracts ? bytes_of(to.type, to.valid_cols) : to.valid_cols * to.element_bytes();
    const int64_t pitch = from.cols * from.element_bytes();
    const int64_t first = bytes_of(from.type, col);
    if (extracts) expect_window_inside(call, move, rows, to.valid_cols);

    const bool by_repeats = call.vector_unit() == VectorUnit::Repeats;
    const bool aligned = first % kBlock == 0;
    const bool on_scalar_unit = (extracts && rows == 1 && to.valid_cols == 1) || (by_repeats && !aligned);
    const Place source = Place(from).plus(row * pitch + first);
    Transfer transfer(on_scalar_unit ? aligned_to_element(to) : to,
                      on_scalar_unit || !aligned ? aligned_to_element(source) : source);
    Blocking{.length = width,
             .block_step = nz_pitch(call.vector_unit(), to) * kBlock,
             .lines = {{rows, kBlock, pitch}}}
        .copy(transfer);
    if (on_scalar_unit) return emit_scalar_move(call, transfer);

    Instruction instruction = transfer.instruction(Pipe::V);
    if (by_repeats && width % 2 != 0 && rows > 0) add_detour_through_scratch(instruction, rows);
    emit_vector_move(call, std::move(instruction));
}

void move_nd_to_zn(const Call& call, const TileMove& move) {
    require_same_type(call, move.to, move.from);
    const int64_t bytes = move.to.element_bytes();
    const int64_t depth = kBlock / bytes;
    // The library takes the source's rows to be adjacent.
    const int64_t pitch = move.to.valid_cols * bytes;
    const int64_t cols = move.to.valid_cols / kFractalRows * kFractalRows;
    Transfer transfer(move.to, move.from);
    Blocking{bytes, move.to.valid_rows / depth * depth, pitch, cols * kBlock, {{cols, kBlock, bytes}}}.copy(
        transfer);
    emit_vector_move(call, transfer.instruction(Pipe::V));
}

void move_scales_to_zz(const Call& call, const TileMove& move, const Tile& tmp) {
    require(call.vector_unit() == VectorUnit::Registers && layout_of(move.to) == TileLayout::Zz &&
                layout_of(move.from) == TileLayout::Nd && move.to.element_bytes() == 1,
            "takes a temporary tile only to turn a5's one-byte scales from ND into ZZ");
    require_vec_tiles(call);
    require_same_type(call, move.to, move.from);
    if (call.option("GroupAxis", 1) == 0) return interleave_scale_rows(call, move);
    gather_scale_rows(call, move, tmp);
}

}  // namespace aicsim::isa
