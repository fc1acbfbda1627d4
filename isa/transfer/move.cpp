// TMOV, TEXTRACT and TINSERT: picks the route by the memories of the two tiles.
#include "isa/registry.hpp"
#include "isa/transfer/conv_tile.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/transfer/routes.hpp"

namespace aicsim::isa {
namespace {

using Kind = TileMove::Kind;

// The library takes the corner as two 16-bit numbers.
TileMove move_at(const Call& call, Kind kind, size_t to, size_t from, size_t corner) {
    const auto index = [&](size_t operand) { return static_cast<uint16_t>(call.integer(operand)); };
    const bool from_filter = is_conv_tile(call, from);
    TileMove move{kind, call.tile(to), from_filter ? filter_matrix(conv_tile(call, from)) : call.tile(from)};
    if (from_filter) {
        require(move.to.space == Space::L0B, "moves a filter only to a Right tile");
        move.to.compact = static_cast<uint8_t>(pto::CompactMode::Normal);
        move.kind = kind == Kind::Whole ? Kind::Extract : kind;
    }
    if (kind != Kind::Whole) {
        move.row = index(corner);
        move.col = index(corner + 1);
    }
    require_valid_shape(move.to);
    require_valid_shape(move.from);
    return move;
}

void route_from_mat(const Call& call, const TileMove& move) {
    const Space to = move.to.space;
    const bool whole = move.kind == Kind::Whole;
    require(!whole || (move.to.rows == move.from.rows && move.to.cols == move.from.cols),
            "needs $0 and $1 to be declared with one shape; TEXTRACT moves a part");
    if (to == Space::L0A || to == Space::L0B) return move_mat_to_factor(call, move);
    if (to == Space::ScaleA || to == Space::ScaleB) return move_mat_to_scales(call, move);
    if (whole && to == Space::Bias) return move_mat_to_bias(call, move);
    require(whole && to == Space::Scaling, "has no path from L1 to {}", name(to));
    move_mat_to_scaling(call, move);
}

// `operands` is their number without a quantisation operand.
void route(const Call& call, const TileMove& move, size_t operands) {
    const Space from = move.from.space;
    const Space to = move.to.space;
    if (from == Space::L0C) return move_accumulator(call, move, quantization_operand(call, operands));
    require_no_fixpipe_options(call, operands);
    if (from == Space::L1 && move.kind != Kind::Insert) return route_from_mat(call, move);
    require(from == Space::Ub && (to == Space::Ub || to == Space::L1), "has no path from {} to {}",
            name(from), name(to));
    if (to == Space::Ub) return move_vec_to_vec(call, move);
    move_vec_to_mat(call, move);
}

void lower_move(Call& call) {
    const TileMove move = move_at(call, Kind::Whole, 0, 1, 0);
    if (move.from.space == Space::Ub && call.is_tile(2)) return move_scales_to_zz(call, move, call.tile(2));
    route(call, move, 2);
}

void lower_window(const Call& call, Kind kind) {
    const size_t corner = quantization_operand(call, 4) ? 3 : 2;
    route(call, move_at(call, kind, 0, 1, corner), 4);
}

void lower_extract(Call& call) {
    const bool two_windows = call.is_tile(2) && call.tile(2).space != Space::Scaling;
    if (!two_windows) return lower_window(call, Kind::Extract);
    move_nd_to_nz(call, move_at(call, Kind::Extract, 0, 2, 3));
    move_nd_to_nz(call, move_at(call, Kind::Extract, 1, 2, 5));
}

void lower_insert(Call& call) {
    lower_window(call, Kind::Insert);
}

const Registration kRegistered{
    {"TMOV", rejecting<lower_move>},        {"TMOV_FP", rejecting<lower_move>},
    {"TEXTRACT", rejecting<lower_extract>}, {"TEXTRACT_FP", rejecting<lower_extract>},
    {"TINSERT", rejecting<lower_insert>},   {"TINSERT_FP", rejecting<lower_insert>},
};

}  // namespace

void expect_window_inside(const Call& call, const TileMove& move, int64_t rows, int64_t cols) {
    const Tile& whole = move.kind == Kind::Insert ? move.to : move.from;
    if (rows == 0 || cols == 0 || (move.row + rows <= whole.rows && move.col + cols <= whole.cols)) return;
    warn_of_misuse(
        call, fmt::format("moves {} x {} elements at row {}, column {} of ${}, which has only {} x {}", rows,
                          cols, move.row, move.col, whole.operand, whole.rows, whole.cols));
}

}  // namespace aicsim::isa
