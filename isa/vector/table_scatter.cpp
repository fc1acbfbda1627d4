// MSCATTER (table, src, indices), on the same units as MGATHER. Of two plain stores to one place the later
// stays.
#include "aicsim/options.hpp"
#include "isa/numbers/arithmetic.hpp"
#include "isa/registry.hpp"
#include "isa/vector/table.hpp"

namespace aicsim::isa {
namespace {

using pto::ScatterAtomicOp;

bool require_atomic_type(const Call& call, const Tile& src, ScatterAtomicOp atomic) {
    if (atomic == ScatterAtomicOp::None) return true;
    if (atomic == ScatterAtomicOp::Add) {
        return require_type(call, src,
                            {types::kFloats | types::kSigned16And32 | TypeSet{Type::I8},
                             types::kFloats | types::kIntegers32});
    }
    return require(call, call.vector_unit() == VectorUnit::Registers,
                   "ScatterAtomicOp::None or ScatterAtomicOp::Add") &&
           require_type(call, src, {{}, types::kIntegers32 | TypeSet{Type::F32}});
}

void set_stores(Instruction& instruction, Type type, const Plan& plan, ScatterAtomicOp atomic) {
    set_moves(instruction, type, plan, {Space::Gm, Space::Ub});
    if (atomic == ScatterAtomicOp::None) return;
    BinaryOp op = BinaryOp::Add;
    if (atomic != ScatterAtomicOp::Add)
        op = atomic == ScatterAtomicOp::Max ? BinaryOp::Maximum : BinaryOp::Minimum;
    instruction.execute = [=](const Memory& memory) {
        for (const Move& move : plan(memory)) {
            std::byte* total = memory.at(Space::Gm, move.to);
            combine(op, type, total, total, memory.at(Space::Ub, move.from), move.bytes / size_of(type));
        }
    };
}

Access table_access(const TableLookup& lookup, bool atomic) {
    return access_to(as_tile(lookup.table), atomic ? Access::Kind::Atomic : Access::Kind::Write);
}

void store_rows(const Call& call, const TableLookup& lookup, ScatterAtomicOp atomic) {
    const bool adds = atomic != ScatterAtomicOp::None;
    emit_hidden_flags(call, {{Pipe::V, Pipe::S}, {Pipe::Mte2, Pipe::S}, {Pipe::S, Pipe::Mte3}});
    Moves moves = reversed(lookup.moves(read_on_scalar_unit(call, lookup.indices)));
    Instruction copy{.pipe = Pipe::Mte3, .work = row_transfers(lookup, Space::Ub, Space::Gm)};
    declare_moves(copy, moves, access_to(lookup.tile, Access::Kind::Read));
    if (!copy.accesses.empty()) copy.accesses.front().alignment = kBlockBytes;
    declare_moves(copy, moves, table_access(lookup, adds));
    set_stores(
        copy, lookup.tile.type, [moves](const Memory&) { return moves; }, atomic);
    call.emit(std::move(copy));
    if (adds || !moves.empty()) call.emit_hidden_flag_pair(Pipe::Mte3, Pipe::S);
    if (adds) emit_hidden_flags(call, {{Pipe::S, Pipe::V}, {Pipe::S, Pipe::Mte2}});
    emit_hidden_flags(call, {{Pipe::Mte3, Pipe::V}, {Pipe::Mte3, Pipe::Mte2}});
}

// Reads the indices as it runs, on S or on V. a2a3's scalar unit adds with a plain load and store.
Instruction scatter_directly(VectorUnit vector_unit, const TableLookup& lookup, Pipe pipe,
                             ScatterAtomicOp atomic) {
    const Tile& src = lookup.tile;
    Instruction instruction =
        pipe == Pipe::S ? scalar_loop(3 * element_count(src)) : vector_instruction(src.type);
    if (pipe == Pipe::V)
        add_pass(instruction, pass_over(VectorUnit::Registers, VectorOp::Gather, valid_view(src), false));
    element_aligned(instruction.reads(src));
    element_aligned(instruction.reads(lookup.indices));
    const Plan plan = [lookup](const Memory& memory) {
        return reversed(lookup.moves(lookup.read_indices(memory)));
    };
    Access table =
        table_access(lookup, vector_unit == VectorUnit::Registers && atomic != ScatterAtomicOp::None);
    table.cached = pipe == Pipe::S && table.kind == Access::Kind::Write;
    declare_indexed(instruction, plan, table);
    set_stores(instruction, src.type, plan, atomic);
    also_propagate(instruction, [=](const Memory& memory, Definedness& definedness) {
        // An undefined index could send its data anywhere.
        Taint taint = 0;
        for (const Region& region : lookup.indices.valid_block()) {
            region.for_each_run([&](uint64_t at, uint64_t bytes) {
                taint = either(taint, definedness.of(Space::Ub, at, bytes));
            });
        }
        if (taint == 0) return;
        for (const Move& move : plan(memory)) definedness.mark(Space::Gm, move.to, move.bytes, taint);
    });
    return instruction;
}

void lower_table_scatter(Call& call) {
    constexpr std::array kPastEnd{PastEnd::Used, PastEnd::Dropped, PastEnd::Clamped, PastEnd::Wrapped};
    const bool by_rows = call.option("Coalesce", pto::Coalesce::Row) == pto::Coalesce::Row;
    const auto atomic = call.option("ScatterAtomicOp", ScatterAtomicOp::None);
    if (!require_vec_tiles(call)) return;
    auto lookup =
        table_lookup(call, by_rows, kPastEnd[call.option<size_t>("ScatterOOB", 0) % kPastEnd.size()]);
    if (!lookup || !require_atomic_type(call, lookup->tile, atomic)) return;

    if (call.vector_unit() == VectorUnit::Repeats) {
        if (by_rows) return store_rows(call, *lookup, atomic);
        emit_hidden_flags(call, {{Pipe::V, Pipe::S}, {Pipe::Mte2, Pipe::S}, {Pipe::Mte3, Pipe::S}});
        call.emit(scatter_directly(VectorUnit::Repeats, *lookup, Pipe::S, atomic));
        emit_hidden_flags(call, {{Pipe::S, Pipe::V}, {Pipe::S, Pipe::Mte2}, {Pipe::S, Pipe::Mte3}});
    } else if (lookup->is_one_element()) {
        call.emit_hidden_flag_pair(Pipe::V, Pipe::S);
        call.emit(scatter_directly(VectorUnit::Registers, *lookup, Pipe::S, atomic));
        call.emit_hidden_flag_pair(Pipe::S, Pipe::V);
    } else {
        // To let the last store win, the threads go through the table's places, and so never leave it.
        const bool last_wins =
            atomic == ScatterAtomicOp::None &&
            call.option("ScatterConflict", pto::ScatterConflict::Last) == pto::ScatterConflict::Last;
        if (last_wins && lookup->past_end == PastEnd::Used) lookup->past_end = PastEnd::Dropped;
        call.emit(scatter_directly(VectorUnit::Registers, *lookup, Pipe::V, atomic));
    }
}

const Registration kRegistered{{"MSCATTER", lower_table_scatter}};

}  // namespace
}  // namespace aicsim::isa
