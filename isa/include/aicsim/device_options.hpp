// The enumerations that are built into the device compiler, and how an enumeration gets its label.
#pragma once

#include <cstdint>

// `aicsim_label` is found by argument-dependent lookup, so any header may add an option.
#define AICSIM_LABEL(Name)                     \
    constexpr const char* aicsim_label(Name) { \
        return #Name;                          \
    }
#define AICSIM_OPTION(Name, Base, ...)      \
    enum class Name : Base { __VA_ARGS__ }; \
    AICSIM_LABEL(Name)
#define AICSIM_UNSCOPED_OPTION(Name, Base, ...) \
    enum Name : Base { __VA_ARGS__ };           \
    AICSIM_LABEL(Name)

// These have a fixed base type because kernels cast any number to them.
AICSIM_UNSCOPED_OPTION(pipe_t, uint32_t, PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL,
                       PIPE_MTE4, PIPE_MTE5, PIPE_V2, PIPE_FIX)
AICSIM_UNSCOPED_OPTION(event_t, uint32_t, EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5,
                       EVENT_ID6, EVENT_ID7)
AICSIM_UNSCOPED_OPTION(mem_dsb_t, uint32_t, DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ)
AICSIM_UNSCOPED_OPTION(cache_line_t, uint32_t, SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE)
AICSIM_UNSCOPED_OPTION(dcci_dst_t, uint32_t, CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC)
AICSIM_UNSCOPED_OPTION(pad_t, uint32_t, PAD_NONE, PAD_MODE1, PAD_MODE2, PAD_MODE3, PAD_MODE4, PAD_MODE5,
                       PAD_MODE6, PAD_MODE7, PAD_MODE8)
AICSIM_UNSCOPED_OPTION(Order_t, uint32_t, VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX)
AICSIM_UNSCOPED_OPTION(ub_addr8_t, uint32_t, VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7)
// Codes 12 and 13 are the shifts on a2a3 and the fp8 modes on a5.
AICSIM_UNSCOPED_OPTION(QuantMode_t, uint32_t, NoQuant = 0, F322F16 = 1, VQF322HIF8_PRE = 2, QF322HIF8_PRE = 3,
                       VREQ8 = 8, REQ8 = 9, VDEQF16 = 10, DEQF16 = 11, VSHIFTS322S16 = 12, SHIFTS322S16 = 13,
                       VQF322FP8_PRE = 12, QF322FP8_PRE = 13, VQF322F32_PRE = 14, QF322F32_PRE = 15,
                       F322BF16 = 16, VQF322B8_PRE = 23, QF322B8_PRE = 24, VQF322F16_PRE = 31,
                       QF322F16_PRE = 32, VQF322BF16_PRE = 33, QF322BF16_PRE = 34, VQS322BF16_PRE = 35,
                       QS322BF16_PRE = 36)

AICSIM_UNSCOPED_OPTION(atomic_type_t, uint32_t, ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32,
                       ATOMIC_S8, ATOMIC_BF16)
AICSIM_UNSCOPED_OPTION(atomic_op_t, uint32_t, ATOMIC_SUM)

namespace __cce_scalar {
AICSIM_UNSCOPED_OPTION(addr_cal_mode_t, uint32_t, inc, dec)
}
using __cce_scalar::addr_cal_mode_t;
