#include "isa/transfer/place.hpp"

namespace aicsim::isa {

Place::Place(const Tile& tile)
    : space(tile.space),
      type(tile.type),
      operand(static_cast<int8_t>(tile.operand)),
      alignment(usual_alignment(tile.space)),
      assigned_at(tile.assigned_at),
      address(tile.address) {}

Place::Place(const Tensor& tensor)
    : space(Space::Gm),
      type(tensor.type),
      operand(static_cast<int8_t>(tensor.operand)),
      alignment(1),
      address(tensor.address) {}

void Place::declare(Instruction& instruction, const Region& region, Access::Kind kind,
                    Access::Role role) const {
    if (region.empty()) return;
    instruction.accesses.push_back({.region = region,
                                    .kind = kind,
                                    .role = role,
                                    .type = type,
                                    .operand = operand,
                                    .alignment = region.begin() == address ? alignment : uint16_t{1},
                                    .assigned_at = assigned_at});
}

}  // namespace aicsim::isa
