#include "isa/intrinsics/arguments.hpp"

#include <fmt/format.h>

namespace aicsim::isa {

void expect_operands(const Call& call, size_t count) {
    if (call.operands().size() != count)
        call.unsupported(fmt::format("with {} operands", call.operands().size()));
}

void expect_operands_and_zeros(const Call& call, size_t count) {
    if (call.operands().size() < count) expect_operands(call, count);
    for (size_t index = count; index < call.operands().size(); ++index) {
        if (field(call, index, 32) != 0) call.unsupported(fmt::format("with operand {} set", index + 1));
    }
}

int64_t field(const Call& call, size_t index, int bits) {
    const bool is_bool = call.is_scalar(index) && call.scalar(index).type == Type::Bool;
    return bit_field(is_bool ? call.scalar(index).bits : static_cast<uint64_t>(call.integer(index)), 0, bits);
}

Place place_at(Space space, uint64_t address, Type type) {
    if (space == Space::Gm) return Tensor{{.type = type, .address = address}};
    // This drops the UB window's base.
    return Tile{{.space = space, .type = type, .address = static_cast<uint32_t>(address)}};
}

Place pointee(const Call& call, size_t index, Space space) {
    const auto address = static_cast<uint64_t>(call.integer(index));
    const bool typed = call.is(index, abi::Operand::Kind::Pointer);
    Place place = place_at(space, address, typed ? call.operands()[index].type : Type::U8);
    place.operand = static_cast<int8_t>(index);
    return place;
}

Tile tile_at(const Place& place) {
    return {{.space = place.space,
             .type = place.type,
             .order = abi::Order::RowMajor,
             .rows = 1,
             .address = place.address},
            place.operand};
}

}  // namespace aicsim::isa
