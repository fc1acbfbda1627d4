// The few names of Ascend C that PTO kernels borrow. Kernels written in Ascend C take the vendor's header
// instead.
#pragma once

#include "aicsim/device.hpp"

#ifndef GM_ADDR
#define GM_ADDR __gm__ uint8_t*
#endif

#ifdef __DAV_CUBE__
#define ASCEND_IS_AIC constexpr(true)
#else
#define ASCEND_IS_AIC constexpr(false)
#endif
#ifdef __DAV_VEC__
#define ASCEND_IS_AIV constexpr(true)
#else
#define ASCEND_IS_AIV constexpr(false)
#endif

enum KernelMetaType {
    KERNEL_TYPE_AIV_ONLY,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2
};

#define KERNEL_TASK_TYPE_DEFAULT(kind)                                                                  \
    AICSIM_RUNS_ON(AicsimTaskType, (kind) != KERNEL_TYPE_AIV_ONLY && (kind) != KERNEL_TYPE_MIX_AIV_1_0, \
                   (kind) == KERNEL_TYPE_MIX_AIC_1_2                                                    \
                       ? 2                                                                              \
                       : (kind) != KERNEL_TYPE_AIC_ONLY && (kind) != KERNEL_TYPE_MIX_AIC_1_0,           \
                   (kind) != KERNEL_TYPE_AIV_ONLY && (kind) != KERNEL_TYPE_AIC_ONLY)

namespace AscendC {

// Headers that PTO kernels share with Ascend C code name it.
template <class T>
class GlobalTensor;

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
