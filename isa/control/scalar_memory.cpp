// The scalar unit's own loads and stores, and the upkeep of its data cache.
#include <fmt/format.h>

#include "aicsim/options.hpp"
#include "isa/control/cross_core.hpp"
#include "isa/numbers/arithmetic.hpp"
#include "isa/registry.hpp"

namespace aicsim::isa {
namespace {

Access element_access(Space space, uint64_t address, Type type, Access::Kind kind, int operand) {
    return {.region = Region(space, address, size_of(type)),
            .kind = kind,
            .type = type,
            .operand = static_cast<int8_t>(operand),
            .alignment = static_cast<uint16_t>(size_of(type))};
}

// An instruction on S has finished when `emit` returns, so it can leave its value in the call.
void load(Call& call, const Access& access) {
    call.emit({.accesses = {access}, .execute = [&call, &access](const Memory& memory) {
                   const Region& region = access.region;
                   std::memcpy(&call.result, memory.at(region.space(), region.begin()), region.bytes());
               }});
}

void store(const Call& call, const Access& access, uint64_t bits) {
    call.emit({.accesses = {access}, .execute = [bits, &access](const Memory& memory) {
                   const Region& region = access.region;
                   std::memcpy(memory.at(region.space(), region.begin()), &bits, region.bytes());
               }});
}

std::optional<Access> tile_element(const Call& call, Access::Kind kind) {
    const Tile tile = call.tile(0);
    if (tile.space != Space::Ub) {
        call.object_to(rule::kInvalidInstruction,
                       fmt::format("`{}` cannot reach $0 in {}: the scalar unit sees only UB",
                                   call.mnemonic(), name(tile.space)));
        return std::nullopt;
    }
    Access access =
        element_access(Space::Ub, tile.address + call.integer(1) * tile.element_bytes(), tile.type, kind, 0);
    access.assigned_at = tile.assigned_at;
    return access;
}

void lower_get_value(Call& call) {
    if (const auto access = tile_element(call, Access::Kind::Read)) load(call, *access);
}

void lower_set_value(Call& call) {
    if (const auto access = tile_element(call, Access::Kind::Write))
        store(call, *access, call.scalar(2).bits);
}

// The operands from `pointer` on are an address and an offset in bytes.
Access uncached_element(const Call& call, int pointer, Access::Kind kind) {
    const uint64_t address = call.integer(pointer) + call.integer(pointer + 1);
    return element_access(Space::Gm, address, call.operands()[pointer].type, kind, pointer);
}

void lower_uncached_load(Call& call) {
    load(call, uncached_element(call, 0, Access::Kind::Poll));
}

void lower_uncached_store(Call& call) {
    if (is_signal_port(call, call.integer(1) + call.integer(2)))
        return emit_signal(call, Pipe::S, call.scalar(0).bits);
    store(call, uncached_element(call, 1, Access::Kind::Write), call.scalar(0).bits);
}

struct ScalarAtomicMode {
    uint64_t type = ATOMIC_NONE;
};

void set_scalar_atomic_mode(Call& call) {
    call.core().state<ScalarAtomicMode>().type = call.integer(0);
}

// Returns what was there before.
void add_atomically(Call& call, int pointer, uint64_t addend) {
    const Type type = call.operands()[pointer].type;
    const Access access =
        element_access(Space::Gm, call.integer(pointer), type, Access::Kind::Atomic, pointer);
    call.emit({.accesses = {access}, .execute = [&](const Memory& memory) {
                   std::byte* element = memory.at(Space::Gm, access.region.begin());
                   call.result = load_element(type, element);
                   store_element(type, element, 0, combine_values(BinaryOp::Add, type, call.result, addend));
               }});
}

// On the device the sum is made when the line is written back; here it is made at once.
void lower_atomic_store(Call& call) {
    if (call.core().state<ScalarAtomicMode>().type == ATOMIC_NONE)
        call.unsupported("without `set_st_atomic_cfg`");
    add_atomically(call, 1, call.scalar(0).bits);
}

void lower_atomic_add(Call& call) {
    add_atomically(call, 0, call.scalar(1).bits);
}

void lower_flush(Call& call) {
    if (call.integer(2) == CACHELINE_UB) call.unsupported("of UB lines");
    const bool all = call.integer(1) == ENTIRE_DATA_CACHE;
    call.emit({.opcode = all ? Opcode::FlushCache : Opcode::FlushLine,
               .address = static_cast<uint64_t>(call.integer(0))});
}

void lower_data_barrier(Call& call) {
    call.emit({.opcode = Opcode::DataBarrier, .mode = static_cast<uint8_t>(call.integer(0))});
}

const Registration kRegistered{
    polling("GetValue", lower_get_value),
    {"SetValue", lower_set_value},
    polling("ld_dev", lower_uncached_load),
    {"st_dev", lower_uncached_store},
    polling("dcci", lower_flush),
    {"dsb", lower_data_barrier},
    {"st_atomic", lower_atomic_store},
    {"set_st_atomic_cfg", set_scalar_atomic_mode, Lowering::Kind::Query},
    {"get_st_atomic_cfg", [](Call& call) { call.result = call.core().state<ScalarAtomicMode>().type; },
     Lowering::Kind::Query},
    {"atomicAdd", lower_atomic_add, Lowering::Kind::Instruction, Lowering::Targets::A5},
};

}  // namespace
}  // namespace aicsim::isa
