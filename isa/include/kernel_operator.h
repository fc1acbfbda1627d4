// The few names of Ascend C that PTO kernels borrow. Kernels written in Ascend C are not supported.
#pragma once

#include "aicsim/device.hpp"

#ifndef GM_ADDR
#define GM_ADDR __gm__ uint8_t*
#endif

namespace AscendC {

inline int64_t GetBlockNum() {
    return get_block_num();
}

// A vector core of a mixed launch counts vector cores, not blocks.
inline int64_t GetBlockIdx() {
    return get_block_idx() * get_subblockdim() + get_subblockid();
}

inline int64_t GetSubBlockIdx() {
    return get_subblockid();
}

}  // namespace AscendC
