// MGATHER (dst, table, indices[, scratch]). a2a3 loops on the scalar unit, which issues a copy for each row
// or moves the elements itself. a5 uses threads on the vector unit. Elements for L1 pass through scratch in
// GM.
#include "aicsim/options.hpp"
#include "isa/registry.hpp"
#include "isa/vector/table.hpp"

namespace aicsim::isa {
namespace {

// The intra-block flag by which a5's first vector core hands the scratch to the cube.
constexpr int kScratchReadyId = 2;

Tile whole(const Tile& tile) {
    return with_valid_shape(tile, tile.rows, tile.cols);
}

Move clearing(const Tile& tile) {
    return {tile.address, Move::kZeros, int64_t{tile.rows} * tile.cols * tile.element_bytes()};
}

void load_rows(const Call& call, const TableLookup& lookup) {
    const Tile& dst = lookup.tile;
    Moves moves = lookup.moves(read_on_scalar_unit(call, lookup.indices));
    Instruction copy{.pipe = Pipe::Mte2, .work = row_transfers(lookup, Space::Gm, dst.space)};
    declare_moves(copy, moves, access_to(as_tile(lookup.table), Access::Kind::Read));
    if (dst.is_fractal() && lookup.past_end == PastEnd::Dropped) {
        moves.insert(moves.begin(), clearing(dst));
        copy.writes(whole(dst));
    } else {
        copy.writes(dst);
        const int64_t excess = round_up<int64_t>(dst.valid_cols, elements_per_block(dst)) - dst.valid_cols;
        element_aligned(
            copy.writes(dst, dst.block(0, dst.valid_cols, dst.valid_rows, excess), Access::Role::Padding));
    }
    set_moves(copy, dst.type, std::move(moves), {dst.space, Space::Gm});
    call.emit(std::move(copy));
}

// Reads the indices as it runs, on S or on V.
Instruction gather_directly(const TableLookup& lookup, Pipe pipe, bool clears) {
    const Tile& dst = lookup.tile;
    Instruction instruction =
        pipe == Pipe::S ? scalar_loop(3 * element_count(dst)) : vector_instruction(dst.type);
    if (pipe == Pipe::V)
        add_pass(instruction, pass_over(VectorUnit::Registers, VectorOp::Gather, valid_view(dst), false));
    for (Access& access : element_aligned(instruction.reads(lookup.indices))) {
        access.cached = pipe == Pipe::S && lookup.indices.space == Space::Gm;
    }
    element_aligned(instruction.writes(clears ? whole(dst) : dst));
    const Plan plan = [=](const Memory& memory) {
        Moves moves = lookup.moves(lookup.read_indices(memory));
        if (clears) moves.insert(moves.begin(), clearing(lookup.tile));
        return moves;
    };
    Access table = access_to(as_tile(lookup.table), Access::Kind::Read);
    table.cached = pipe == Pipe::S;
    declare_indexed(instruction, plan, table);
    set_moves(instruction, dst.type, plan, {dst.space, Space::Gm});
    also_propagate(instruction, [=](const Memory&, Definedness& definedness) {
        for (int64_t row = 0; row < dst.valid_rows; ++row) {
            for (int64_t col = 0; col < dst.valid_cols; ++col) {
                const Taint taint = lookup.by_rows ? definedness.of(lookup.indices, 0, row)
                                                   : definedness.of(lookup.indices, row, col);
                definedness.mark(dst, row, col, taint);
            }
        }
    });
    return instruction;
}

void gather_to_ub(const Call& call, const TableLookup& lookup) {
    if (call.vector_unit() == VectorUnit::Registers) {
        if (!lookup.is_one_element()) return call.emit(gather_directly(lookup, Pipe::V, false));
        call.emit_hidden_flag_pair(Pipe::V, Pipe::S);
        call.emit(gather_directly(lookup, Pipe::S, false));
        call.emit_hidden_flag_pair(Pipe::S, Pipe::V);
    } else if (lookup.by_rows) {
        emit_hidden_flags(call, {{Pipe::V, Pipe::S}, {Pipe::Mte3, Pipe::S}});
        load_rows(call, lookup);
        emit_hidden_flags(call, {{Pipe::S, Pipe::Mte2},
                                 {Pipe::Mte2, Pipe::V},
                                 {Pipe::Mte2, Pipe::Mte3},
                                 {Pipe::S, Pipe::V},
                                 {Pipe::S, Pipe::Mte3}});
    } else {
        emit_hidden_flags(call, {{Pipe::V, Pipe::S}, {Pipe::Mte3, Pipe::S}, {Pipe::Mte2, Pipe::S}});
        call.emit(gather_directly(lookup, Pipe::S, false));
        emit_hidden_flags(call, {{Pipe::S, Pipe::V}, {Pipe::S, Pipe::Mte2}, {Pipe::S, Pipe::Mte3}});
    }
}

// The library writes the scratch back from the scalar cache, so those writes count as uncached.
void gather_through_scratch(const Call& call, const TableLookup& lookup) {
    const Tile dst = whole(lookup.tile);
    const Tensor scratch = call.tensor(3);
    TableLookup staging = lookup;
    staging.tile.space = Space::Gm;
    staging.tile.address = scratch.address;
    staging.tile.operand = scratch.operand;
    const bool by_threads = call.option("GatherExec", pto::GatherExec::Scalar) == pto::GatherExec::Simt;
    const CoreInfo& core = call.core().info();
    if (core.kind == CoreKind::Vector) {
        if (!by_threads || core.subblock != 0) return;
        call.emit(gather_directly(staging, Pipe::V, true));
        call.emit_hidden_flag_pair(Pipe::V, Pipe::S);
        return call.emit(
            {.opcode = Opcode::IntraBlockSet, .pipe = Pipe::S, .hidden = true, .id = kScratchReadyId});
    }
    if (by_threads) {
        call.emit(
            {.opcode = Opcode::IntraBlockWait, .pipe = Pipe::Mte2, .hidden = true, .id = kScratchReadyId});
    } else {
        Instruction loop = gather_directly(staging, Pipe::S, true);
        loop.hidden = true;
        call.emit(std::move(loop));
        call.emit_hidden_flag_pair(Pipe::S, Pipe::Mte2);
    }
    Move move = clearing(dst);
    move.from = scratch.address;
    Instruction copy{.pipe = Pipe::Mte2,
                     .work = TransferWork{Space::Gm, Space::L1, static_cast<uint64_t>(move.bytes)}};
    element_aligned(copy.reads(whole(staging.tile)));
    copy.writes(dst);
    set_moves(copy, dst.type, Moves{move}, {Space::L1, Space::Gm});
    call.emit(std::move(copy));
}

void lower_table_gather(Call& call) {
    constexpr std::array kPastEnd{PastEnd::Used, PastEnd::Clamped, PastEnd::Wrapped, PastEnd::Dropped};
    const bool has_scratch = call.is_tensor(3);
    const bool to_l1 = call.tile(0).space == Space::L1;
    // For L1 the overload decides, whatever the option says.
    const bool by_rows =
        to_l1 ? !has_scratch : call.option("Coalesce", pto::Coalesce::Row) == pto::Coalesce::Row;
    const auto lookup =
        table_lookup(call, by_rows, kPastEnd[call.option<size_t>("GatherOOB", 0) % kPastEnd.size()]);
    if (!lookup || !require(call, to_l1 || !has_scratch, "a tile in L1 when it has a scratch tensor")) return;
    if (!to_l1) return gather_to_ub(call, *lookup);
    if (has_scratch) return gather_through_scratch(call, *lookup);
    // The library compiles this form for the cube alone.
    if (call.core().info().kind != CoreKind::Cube) return;
    load_rows(call, *lookup);
    call.emit_hidden_flag_pair(Pipe::S, Pipe::Mte2);
}

const Registration kRegistered{{"MGATHER", lower_table_gather}};

}  // namespace
}  // namespace aicsim::isa
