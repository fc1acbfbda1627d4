// Comes before an operator's kernel, once TILING_KEY_VAR is defined as the key that it is built for.
#pragma once

#define AICSIM_OPERATOR_KERNEL

#include "aicsim/ascend_c/template_keys.hpp"
#include "kernel_tiling/kernel_tiling.h"

namespace aicsim::ascend_c {

// The element type that has this code.
template <uint64_t kCode>
auto element_with_code() {
    // clang-format off
    if constexpr (kCode == C_DT_FLOAT) return float();
    else if constexpr (kCode == C_DT_FLOAT16) return half();
    else if constexpr (kCode == C_DT_BF16) return bfloat16_t();
    else if constexpr (kCode == C_DT_DOUBLE) return double();
    else if constexpr (kCode == C_DT_BOOL) return bool();
    else if constexpr (kCode == C_DT_INT8) return int8_t();
    else if constexpr (kCode == C_DT_INT16) return int16_t();
    else if constexpr (kCode == C_DT_INT32) return int32_t();
    else if constexpr (kCode == C_DT_INT64) return int64_t();
    else if constexpr (kCode == C_DT_UINT8) return uint8_t();
    else if constexpr (kCode == C_DT_UINT16) return uint16_t();
    else if constexpr (kCode == C_DT_UINT32) return uint32_t();
    else if constexpr (kCode == C_DT_UINT64) return uint64_t();
    // clang-format on
}

}  // namespace aicsim::ascend_c

#define AICSIM_KEY_VALUE(key, index) \
    decltype(declared_keys(aicsim::ascend_c::KeyTag()))::kLayout.unpack(key, index)
#define AICSIM_KEY_TYPE(key, index) \
    decltype(aicsim::ascend_c::element_with_code<AICSIM_KEY_VALUE(key, index)>())

// The build has chosen the struct already.
#undef REGISTER_TILING_DEFAULT
#define REGISTER_TILING_DEFAULT(Tiling)
