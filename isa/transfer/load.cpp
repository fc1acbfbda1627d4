// TLOAD: from GM to a Vec or Mat tile.
#include "isa/registry.hpp"
#include "isa/transfer/bursts.hpp"
#include "isa/transfer/conv_tile.hpp"
#include "isa/transfer/layout.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/transfer/routes.hpp"
#include "isa/transfer/transfer.hpp"

namespace aicsim::isa {
namespace {

// Bursts that lie end to end in the tile, as short rows of fp4 do, are padded only after the last.
Runs tails_of(Runs bursts) {
    if (Loop& rows = bursts.loops.front(); rows.to_step == bursts.bytes && !bursts.empty()) {
        bursts.bytes *= rows.count;
        rows.count = 1;
    }
    return bursts.tails();
}

void load_to_vec(const Call& call, const Tile& tile, const Tensor& tensor) {
    require(have_same_layout(tile, tensor), "cannot load the {} tensor $1 into the {} Vec tile $0",
            name(layout_of(tensor)), name(layout_of(tile)));
    const Bursts bursts = bursts_between(call, tile, tensor);
    Transfer transfer(tile, tensor);
    transfer.copy(bursts.runs);
    if (has_pad_value(tile)) {
        transfer.fill(tails_of(bursts.runs), pad_bits(tile));
    } else {
        transfer.fill_with_filler(tails_of(bursts.runs));
    }
    transfer.set_issues(bursts.issues);
    transfer.emit(call, Pipe::Mte2);
}

void lower_load(Call& call) {
    if (is_conv_tile(call, 0)) return load_conv_tile(call, conv_tile(call, 0), call.tensor(1));
    const Tile tile = call.tile(0);
    const Tensor tensor = call.tensor(1);
    require_movable(call, tile, tensor);
    check_inner_strides(call, tile, tensor);
    if (tile.space == Space::L1) return load_to_mat(call, tile, tensor);
    require(tile.space == Space::Ub, "loads into UB or L1, but $0 is in {}", name(tile.space));
    load_to_vec(call, tile, tensor);
}

const Registration kRegistered{following_tensor("TLOAD", rejecting<lower_load>)};

}  // namespace
}  // namespace aicsim::isa
