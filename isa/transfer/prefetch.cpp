// TPREFETCH warms the cache by loading a tensor, piece after piece, into a tile whose contents are then junk.
#include "isa/registry.hpp"
#include "isa/transfer/layout.hpp"
#include "isa/transfer/place.hpp"
#include "isa/transfer/rejection.hpp"

namespace aicsim::isa {
namespace {

void lower_prefetch(Call& call) {
    const Tile tile = call.tile(0);
    const Tensor tensor = call.tensor(1);
    require(tile.space == Space::Ub, "loads through a Vec tile, but $0 is in {}", name(tile.space));
    const auto element_bytes = static_cast<int64_t>(size_of(tensor.type));
    const int64_t row_bytes = std::max<int64_t>(tensor.shape[4], 0) * element_bytes;
    Region source = Place(tensor).run(0, row_bytes);
    for (const int axis : {3, 2, 1, 0}) {
        source = source.repeated(tensor.shape[axis], tensor.stride[axis] * element_bytes);
    }

    Instruction instruction{.pipe = Pipe::Mte2};
    instruction.work =
        TransferWork{Space::Gm, Space::Ub, source.bytes(), static_cast<uint32_t>(source.run_count())};
    if (!source.empty()) {
        const int64_t tile_row_bytes = tile.cols * tile.element_bytes();
        const bool fits = row_bytes <= tile.rows * tile_row_bytes / tensor.shape[3];
        const int64_t rows = fits ? tensor.shape[3] : std::min<int64_t>(tensor.shape[3], tile.rows);
        const int64_t width = fits ? row_bytes : std::min(row_bytes, tile_row_bytes);
        const Place scratch(tile);
        Place(tensor).declare(instruction, source, Access::Kind::Read, Access::Role::Padding);
        scratch.declare(instruction, scratch.run(0, rows * round_up(width, kBlock)), Access::Kind::Write,
                        Access::Role::Temporary);
    }
    call.emit(std::move(instruction));
}

const Registration kRegistered{{"TPREFETCH", rejecting<lower_prefetch>}};

}  // namespace
}  // namespace aicsim::isa
