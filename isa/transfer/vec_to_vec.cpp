// TMOV, TEXTRACT and TINSERT between Vec tiles of one layout.
#include "isa/transfer/in_ub.hpp"
#include "isa/transfer/layout.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/transfer/routes.hpp"
#include "isa/vector/checks.hpp"

namespace aicsim::isa {
namespace {

constexpr AcceptedTypes kWindowTypes{types::kFloats | types::kIntegersTo32, types::kFloats | types::kFloats8 |
                                                                                types::kFloats4 |
                                                                                TypeSet{Type::I8, Type::I32}};

void move_whole(const Call& call, const Tile& to, const Tile& from) {
    require(to.element_bytes() == from.element_bytes(), "cannot convert the {} of $1 to the {} of $0",
            name(from.type), name(to.type));
    const int64_t rows = std::min(to.valid_rows, from.valid_rows);
    const int64_t cols = std::min(to.valid_cols, from.valid_cols);
    const int64_t bytes = to.element_bytes();
    const bool by_repeats = call.vector_unit() == VectorUnit::Repeats;
    const bool full_rows = cols == to.cols || (cols > 0 && to.static_valid_shape && to.valid_cols == to.cols);
    Runs runs;
    if (by_repeats && full_rows && to.cols == from.cols) {
        require(to.order == from.order || rows < 2 || cols < 2,
                "copies the bytes as they lie, but $0 is {} and $1 is {}; TTRANS changes the order",
                name(layout_of(to)), name(layout_of(from)));
        runs.bytes = rows * to.cols * bytes;
    } else {
        require(rows <= 1 || cols == 0 || (to.is_row_major() && from.is_row_major()),
                "steps through $0 and $1 row by row, so it faults on column-major tiles{}",
                by_repeats ? " unless all columns are valid" : "; TRESHAPE can view them as rows");
        runs = {.bytes = cols * bytes, .loops = {{rows, to.cols * bytes, from.cols * bytes}}};
    }
    if (by_repeats) runs.bytes = round_up(runs.bytes, kBlock);
    Transfer transfer(to, from);
    transfer.copy(runs);
    if (by_repeats && !runs.loops.empty()) transfer.set_issues(rows);
    emit_vector_move(call, transfer.instruction(Pipe::V));
}

// All of the smaller tile's valid elements, to or from a corner of the larger one.
class WindowMove {
public:
    WindowMove(const Call& call, const TileMove& move)
        : call_(call),
          move_(move),
          extracts_(move.kind == TileMove::Kind::Extract),
          window_(extracts_ ? move.to : move.from),
          whole_(extracts_ ? move.from : move.to),
          is_nz_(layout_of(window_) == TileLayout::Nz) {}

    void emit() const {
        expect_window_inside(call_, move_, window_.valid_rows, window_.valid_cols);
        const Place corner = Place(whole_).plus(corner_offset());
        if (moves_on_scalar_unit()) {
            Transfer transfer = between(aligned_to_element(window_), aligned_to_element(corner));
            transfer.copy({.bytes = window_.element_bytes()});
            return emit_scalar_move(call_, transfer);
        }
        // a5 has unaligned register loads and stores for plain tiles.
        const bool any_column = call_.vector_unit() == VectorUnit::Registers && !is_nz_ &&
                                !is_fp4(window_.type) && move_.col * window_.element_bytes() % kBlock != 0;
        Transfer transfer = between(window_, any_column ? aligned_to_element(corner) : corner);
        if (is_nz_) {
            copy_fractal_columns(transfer);
        } else {
            copy_rows(transfer);
        }
        emit_vector_move(call_, transfer.instruction(Pipe::V));
    }

private:
    [[nodiscard]] bool moves_on_scalar_unit() const {
        const bool single = window_.static_valid_shape && window_.valid_rows == 1 && window_.valid_cols == 1;
        return single && (call_.vector_unit() == VectorUnit::Repeats || !is_nz_ || extracts_);
    }

    [[nodiscard]] int64_t corner_offset() const {
        // Only a block move of NZ counts packed types in half bytes.
        if (is_nz_ && moves_on_scalar_unit())
            return nz_offset(whole_, move_.row, move_.col * whole_.element_bytes());
        if (is_nz_) return nz_offset(whole_, move_.row, bytes_of(whole_.type, move_.col));
        return (move_.row * whole_.cols + move_.col) * whole_.element_bytes();
    }

    [[nodiscard]] Transfer between(const Place& window, const Place& corner) const {
        return extracts_ ? Transfer(window, corner) : Transfer(corner, window);
    }

    // The runs are given towards the window. a2a3 copies in units of two bytes.
    void copy(Transfer& transfer, Runs runs) const {
        if (call_.vector_unit() == VectorUnit::Repeats) runs.bytes -= runs.bytes % 2;
        transfer.copy(extracts_ ? runs : runs.reversed());
    }

    void copy_rows(Transfer& transfer) const {
        const int64_t bytes = window_.element_bytes();
        copy(transfer, {.bytes = window_.valid_cols * bytes,
                        .loops = {{window_.valid_rows, window_.cols * bytes, whole_.cols * bytes}}});
    }

    void copy_fractal_columns(Transfer& transfer) const {
        int64_t width = bytes_of(window_.type, window_.valid_cols);
        if (call_.vector_unit() == VectorUnit::Registers) width = round_up(width, kBlock);
        const Loop columns{width / kBlock, window_.rows * kBlock, whole_.rows * kBlock};
        copy(transfer, {.bytes = window_.valid_rows * kBlock, .loops = {columns}});
        copy(transfer, {columns.count * columns.to_step,
                        columns.count * columns.from_step,
                        width % kBlock,
                        {{window_.valid_rows, kBlock, kBlock}}});
    }

    const Call& call_;
    const TileMove& move_;
    bool extracts_;
    const Tile& window_;
    const Tile& whole_;
    bool is_nz_;
};

}  // namespace

void move_vec_to_vec(const Call& call, const TileMove& move) {
    const TileLayout to = layout_of(move.to);
    const TileLayout from = layout_of(move.from);
    if (move.kind == TileMove::Kind::Whole) {
        const bool converts = call.vector_unit() == VectorUnit::Registers && from == TileLayout::Nd;
        if (converts && to == TileLayout::Nz) return move_nd_to_nz(call, move);
        if (converts && to == TileLayout::Zn) return move_nd_to_zn(call, move);
        return move_whole(call, move.to, move.from);
    }
    require(to == from && (to == TileLayout::Nd || to == TileLayout::Nz),
            "works between two ND or two NZ Vec tiles, but $0 is {} and $1 is {}", name(to), name(from));
    require(move.to.type == move.from.type, "cannot convert the {} of $1 to the {} of $0",
            name(move.from.type), name(move.to.type));
    require_type(call, move.to, kWindowTypes);
    WindowMove(call, move).emit();
}

}  // namespace aicsim::isa
