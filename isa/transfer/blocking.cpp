#include "isa/transfer/blocking.hpp"

#include "isa/transfer/layout.hpp"

namespace aicsim::isa {

void Blocking::copy(Transfer& transfer) const {
    const int64_t per_block = kBlock / element_bytes;
    const auto copy_blocks = [&](int64_t first, int64_t blocks, int64_t elements) {
        Runs runs{first * block_step,
                  first * per_block * element_step,
                  element_bytes,
                  {{elements, element_bytes, element_step}, {blocks, block_step, per_block * element_step}}};
        runs.loops.insert(runs.loops.end(), lines.begin(), lines.end());
        transfer.copy(runs);
    };
    copy_blocks(0, length / per_block, per_block);
    copy_blocks(length / per_block, 1, length % per_block);
    transfer.set_changes_layout();
}

void Blocking::copy_and_pad(Transfer& transfer) const {
    copy(transfer);
    const int64_t bytes = length * element_bytes;
    transfer.fill(Runs{bytes / kBlock * block_step, 0, bytes % kBlock, lines}.tails(), 0);
}

}  // namespace aicsim::isa
