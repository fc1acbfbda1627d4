// TSTORE: from a Vec, Mat or Acc tile to GM.
#include "isa/registry.hpp"
#include "isa/transfer/bursts.hpp"
#include "isa/transfer/layout.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/transfer/transfer.hpp"

namespace aicsim::isa {
namespace {

void store_unchanged(const Call& call, const Tensor& tensor, const Tile& tile) {
    require_movable(call, tile, tensor);
    const bool is_line = !tile.is_fractal() && (tile.rows == 1 || tile.cols == 1);
    require(have_same_layout(tile, tensor) || is_line, "cannot store the {} tile $1 to the {} tensor $0",
            name(layout_of(tile)), name(layout_of(tensor)));
    const Bursts bursts = bursts_between(call, tile, tensor);
    if (tile.space == Space::L1) require_whole_blocks(bursts, tensor);
    Transfer transfer(tensor, tile);
    transfer.copy(bursts.runs.reversed());
    transfer.set_atomic(take_atomic_mode(call, tensor.type));
    transfer.set_issues(bursts.issues);
    transfer.emit(call, Pipe::Mte3);
}

void lower_store(Call& call) {
    const Tensor tensor = call.tensor(0);
    const Tile tile = call.tile(1);
    check_inner_strides(call, tile, tensor);
    if (tile.space == Space::L0C) return store_accumulator(call, tensor, tile);
    require(tile.space == Space::Ub || (tile.space == Space::L1 && call.target().l1_reaches_gm),
            "cannot store from {}", name(tile.space));
    require_no_fixpipe_options(call, 2);
    store_unchanged(call, tensor, tile);
}

const Registration kRegistered{following_tensor("TSTORE", rejecting<lower_store>),
                               {"TSTORE_FP", rejecting<lower_store>}};

}  // namespace
}  // namespace aicsim::isa
