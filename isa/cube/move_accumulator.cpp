// TMOV, TEXTRACT and TINSERT from L0C to L1 or, on a5, to the UB of one or both vector cores.
#include "isa/cube/fixpipe.hpp"
#include "isa/transfer/layout.hpp"
#include "isa/transfer/rejection.hpp"

namespace aicsim::isa {
namespace {

using Kind = TileMove::Kind;
using Mode = pto::AccToVecMode;

bool is_dual(Mode mode) {
    return mode == Mode::DualModeSplitM || mode == Mode::DualModeSplitN;
}

Arrangement arrangement_of(const Tile& tile) {
    if (layout_of(tile) == TileLayout::Nd) return Arrangement::by_rows(tile.type, tile.cols);
    if (layout_of(tile) == TileLayout::Dn) return Arrangement::by_columns(tile.type, tile.rows);
    const bool is_wide = tile.fractal_bytes == 2 * kFractalBytes;
    const int64_t group = tile.type == Type::F32 && !is_wide
                              ? block_elements(Type::F32)
                              : std::max(block_elements(tile.type), kFractalRows);
    return Arrangement::by_fractals(tile.type, group, tile.rows * (is_wide ? 2 * kBlock : kBlock));
}

void require_route(const Call& call, const TileMove& move) {
    const Tile& to = move.to;
    const TileLayout layout = layout_of(to);
    const bool arranges_freely = call.target().fixpipe_arranges_freely;
    require(to.space == Space::L1 || (call.target().cluster_shares_memories && to.space == Space::Ub),
            "has no path from L0C to {}", name(to.space));
    bool accepted = layout == TileLayout::Nz;
    if (to.space == Space::Ub && move.kind == Kind::Extract) {
        accepted = layout == TileLayout::Nd;
    } else if (arranges_freely && (to.space == Space::Ub || move.kind == Kind::Whole)) {
        accepted = accepted || !to.is_fractal();
    }
    require(accepted, "cannot bring an Acc tile into the {} layout of $0", name(layout));
    require(arranges_freely || to.element_bytes() < 4,
            "must narrow an Acc tile on its way to L1, but $0 holds {}", name(to.type));
}

void shape_extraction(Drain& drain, const TileMove& move, Mode mode) {
    const Tile& extent = is_dual(mode) ? move.from : move.to;
    const bool to_ub = move.to.space == Space::Ub;
    drain.rows = extent.valid_rows;
    drain.cols =
        round_up<int64_t>(extent.valid_cols, to_ub ? block_elements(move.to.type) : drain.arrangement.group);
    if (to_ub && compact_mode(move.from) == pto::CompactMode::Normal) {
        drain.pitch = round_up<int64_t>(move.from.valid_rows, kFractalRows);
    }
    drain.from = drain.from.plus(drain.offset_of(move.row, move.col));
}

// All of the source: whole columns of fractals for an NZ destination, else the valid elements.
void shape_whole(Drain& drain, const TileMove& move, Mode mode) {
    const Tile& from = move.from;
    if (move.to.is_fractal()) {
        const int64_t dual_unit = mode == Mode::DualModeSplitN ? 2 * kFractalRows : kFractalRows;
        drain.rows = from.rows;
        drain.cols = round_up<int64_t>(from.valid_cols, is_dual(mode) ? dual_unit : drain.arrangement.group);
        return;
    }
    drain.rows = from.valid_rows;
    drain.cols = from.valid_cols;
    if (move.kind == Kind::Insert || !from.static_valid_shape)
        drain.pitch = round_up(drain.rows, kFractalRows);
}

void add_parts(Drain& drain, Place to, Mode mode) {
    if (mode != Mode::SingleModeVec1) drain.parts.push_back({to});
    if (mode == Mode::SingleModeVec0) return;
    to.space = Space::SecondUb;
    if (mode == Mode::SingleModeVec1) return drain.parts.push_back({to});

    require(!drain.word && !drain.table && size_of(drain.conversion.to) == size_of(drain.conversion.from),
            "cannot convert or quantise when it splits a tile between both vector cores");
    if (mode == Mode::DualModeSplitM) {
        require(drain.rows % 2 == 0, "cannot split {} rows between two vector cores", drain.rows);
        drain.rows /= 2;
        drain.parts.push_back({to, drain.offset_of(drain.rows, 0)});
    } else {
        require(drain.cols % (2 * kFractalRows) == 0,
                "splits columns between two vector cores in multiples of 32, but there are {}", drain.cols);
        drain.cols /= 2;
        drain.parts.push_back({to, drain.offset_of(0, drain.cols)});
    }
}

// Options that the library accepts and then does not pass on.
void drop_lost_options(const Call& call, const TileMove& move, Drain& drain) {
    const bool quantizes = drain.word || drain.table;
    if (quantizes && move.to.type == Type::F32) {
        warn_of_misuse(call, "does not scale float that stays float on chip");
        drain.word.reset();
        drain.table.reset();
    }
    if (drain.conversion.relu && move.kind == Kind::Extract && move.to.space == Space::Ub && !quantizes &&
        !call.find_option("AccToVecMode")) {
        warn_of_misuse(call, "leaves out the relu in this form", "name an AccToVecMode as well");
        drain.conversion.relu = false;
    }
}

}  // namespace

void move_accumulator(const Call& call, const TileMove& move, std::optional<size_t> quantization) {
    require_route(call, move);
    const bool to_ub = move.to.space == Space::Ub;
    const Mode mode = to_ub ? call.option("AccToVecMode", Mode::SingleModeVec0) : Mode::SingleModeVec0;
    const bool extracts = move.kind == Kind::Extract;
    Drain drain = drain_of(call, move.from, move.to.type, quantization, extracts ? move.col : 0);
    drop_lost_options(call, move, drain);
    drain.arrangement = arrangement_of(move.to);
    (extracts ? shape_extraction : shape_whole)(drain, move, mode);

    Place to(move.to);
    if (move.kind == Kind::Insert) {
        const auto& [row_step, group, group_step] = drain.arrangement;
        to = to.plus(move.row * row_step + move.col / group * group_step +
                     bytes_of(to.type, move.col % group));
    }
    add_parts(drain, to, mode);
    // The library passes the phase on only towards UB.
    if (to_ub) drain.unit_flag = unit_flag_of(call, "STPhase");
    call.emit(drain.instruction());
}

}  // namespace aicsim::isa
