// The operands of an intrinsic: pointers whose memory the intrinsic implies, and numbers of fixed width.
#pragma once

#include "isa/registry.hpp"
#include "isa/transfer/layout.hpp"
#include "isa/transfer/place.hpp"

namespace aicsim::isa {

// Throws Unsupported for another count, which is an overload that the lowering does not know.
void expect_operands(const Call& call, size_t count);

// The same, but further operands may follow if they are zero: they switch on modes that are not modelled.
void expect_operands_and_zeros(const Call& call, size_t count);

// An integer as its field of `bits` bits holds it.
int64_t field(const Call& call, size_t index, int bits);

constexpr int64_t bit_field(uint64_t word, int first, int bits) {
    return static_cast<int64_t>(word >> first & ((uint64_t{1} << bits) - 1));
}

// Where a pointer operand leads. A number in its place counts as a pointer to bytes.
Place pointee(const Call& call, size_t index, Space space);
// The same for an address that came in a register, which no operand is to blame for.
Place place_at(Space space, uint64_t address, Type type);

inline Place with_type(Place place, Type type) {
    place.type = type;
    return place;
}

// For lowering an intrinsic through the code of a tile instruction. The tile is one row, as yet empty.
Tile tile_at(const Place& place);

inline abi::Operand as_operand(const Tile& tile) {
    return {.kind = abi::Operand::Kind::Tile, .type = tile.type, .tile = &tile};
}

template <class Option>
abi::Operand as_option(Option value) {
    return {.kind = abi::Operand::Kind::Option,
            .label = aicsim_label(value),
            .bits = static_cast<uint64_t>(value)};
}

inline Lowering on_a2a3(std::string_view name, void (*lower)(Call&),
                        Lowering::Kind kind = Lowering::Kind::Instruction) {
    return {name, lower, kind, Lowering::Targets::A2A3};
}

inline Lowering on_a5(std::string_view name, void (*lower)(Call&)) {
    return {name, lower, Lowering::Kind::Instruction, Lowering::Targets::A5};
}

}  // namespace aicsim::isa
