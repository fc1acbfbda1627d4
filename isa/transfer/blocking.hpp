// Cuts lines of elements into blocks of 32 bytes and sends each block to its own column of fractals. This is
// the step from ND or DN to NZ, ZN and the convolution layouts.
#pragma once

#include "isa/transfer/transfer.hpp"

namespace aicsim::isa {

struct Blocking {
    int64_t element_bytes = 1;
    int64_t length = 0;        // elements in a line
    int64_t element_step = 1;  // between them at the source
    int64_t block_step = 0;    // between the blocks of a line at the destination
    Loops lines;               // at most four

    void copy(Transfer& transfer) const;
    // As the DMA engine does it: a last block that is not full is filled up with zeros.
    void copy_and_pad(Transfer& transfer) const;
};

}  // namespace aicsim::isa
