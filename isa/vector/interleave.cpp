// TINTERLEAVE (dst1, dst0, src1, src0) and TDEINTERLEAVE (dst1, dst0, [src1,] src0). Row by row, two tiles
// hold the even and the odd elements of a stream, and the others hold the stream itself.
#include "isa/registry.hpp"
#include "isa/vector/moves.hpp"
#include "isa/vector/routine.hpp"

namespace aicsim::isa {
namespace {

// The moves from the halves of each row of `even_and_odd` to the tiles of the stream.
Moves weave(const std::array<Tile, 2>& even_and_odd, const std::vector<Tile>& stream) {
    Moves moves;
    const int64_t size = stream[0].element_bytes();
    const int64_t pairs = stream[0].valid_cols / 2;
    for (int64_t row = 0; row < stream[0].valid_rows; ++row) {
        for (int64_t part = 0; part < std::ssize(stream); ++part) {
            for (int64_t side = 0; side < 2; ++side) {
                moves.push_back({stream[part].address_of(row, side),
                                 even_and_odd[side].address_of(row, part * pairs), size,
                                 divide_up<int64_t>(stream[0].valid_cols - side, 2), 2 * size, size});
            }
        }
    }
    return moves;
}

void shuffle(const Call& call, bool interleaves) {
    const bool one_source = !call.is_tile(3);
    const Tile shape = call.tile(one_source ? 2 : 1);
    constexpr TypeSet kTypes = types::kFloats | types::kIntegersTo32;
    require_type(call, shape, {kTypes, kTypes});
    // Interleaving an odd number is well defined: the middle element of src0 goes to both results.
    const bool even =
        (interleaves ? expect : require)(call, shape.valid_cols % 2 == 0, "an even number of valid columns");
    if (!require_vec_tiles(call) || !(even || interleaves)) return;
    std::vector<Tile> tiles;
    for (size_t i = 0; call.is_tile(i); ++i) {
        const Tile tile = call.tile(i);
        if (!require_same_type(call, tile, shape) || !require_row_major(call, tile)) return;
        tiles.push_back(
            view(tile, shape.valid_rows, one_source && i < 2 ? shape.valid_cols / 2 : shape.valid_cols));
        expect_covering_shape(call, tile, tiles.back());
    }
    const std::vector<Tile> targets{tiles[1], tiles[0]};
    const std::vector<Tile> sources(tiles.rbegin(), tiles.rend() - 2);

    Instruction instruction = vector_instruction(shape.type);
    require_apart(call, targets[0], targets[1], "both are results");
    for (const Tile& src : sources) instruction.reads(src);
    for (const Tile& dst : targets) {
        for (const Tile& src : sources)
            require_apart(call, dst, src, "it is written while the source is being read");
        instruction.writes(dst);
        add_pass(instruction, pass_over(VectorUnit::Registers, VectorOp::Select, dst, false));
    }
    set_moves(instruction, shape.type, [=](const Memory&) {
        if (interleaves) return weave({sources[0], sources[1]}, targets);
        return reversed(weave({targets[0], targets[1]}, sources));
    });
    call.emit(std::move(instruction));
}

void lower_interleave(Call& call) {
    shuffle(call, true);
}

void lower_deinterleave(Call& call) {
    shuffle(call, false);
}

const Registration kRegistered{
    {"TINTERLEAVE", lower_interleave, Lowering::Kind::Instruction, Lowering::Targets::A5},
    {"TDEINTERLEAVE", lower_deinterleave, Lowering::Kind::Instruction, Lowering::Targets::A5}};

}  // namespace
}  // namespace aicsim::isa
