#include "isa/instruction.hpp"

namespace aicsim::isa {
namespace {

std::span<Access> declare(Instruction& instruction, const Tile& tile, const Regions& regions,
                          Access::Kind kind, Access::Role role) {
    const size_t first = instruction.accesses.size();
    for (const Region& region : regions) {
        if (region.empty()) continue;
        // The later regions of a block begin wherever a fractal is cut, so only the first is judged.
        const bool leads = instruction.accesses.size() == first;
        instruction.accesses.push_back({.region = region,
                                        .kind = kind,
                                        .role = role,
                                        .type = tile.type,
                                        .operand = static_cast<int8_t>(tile.operand),
                                        .alignment = leads ? usual_alignment(tile.space) : uint16_t{1},
                                        .assigned_at = tile.assigned_at});
    }
    return {instruction.accesses.data() + first, instruction.accesses.size() - first};
}

}  // namespace

uint16_t usual_alignment(Space space) {
    switch (space) {
        case Space::L0A:
        case Space::L0B:
            return 512;
        case Space::L0C:
        case Space::Bias:
        case Space::Scaling:
            return 64;
        default:
            return kBlockBytes;
    }
}

std::span<Access> Instruction::reads(const Tile& tile, const Regions& regions, Access::Role role) {
    return declare(*this, tile, regions, Access::Kind::Read, role);
}

std::span<Access> Instruction::writes(const Tile& tile, const Regions& regions, Access::Role role) {
    return declare(*this, tile, regions, Access::Kind::Write, role);
}

}  // namespace aicsim::isa
