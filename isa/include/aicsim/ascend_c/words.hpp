// The keywords, types and scalar intrinsics of the device compiler that only Ascend C uses.
#pragma once

#include "aicsim/device.hpp"

#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __sync_alias__
#define __sync_noalias__
#define __check_sync_alias__
#define __host_aicore__
#define __ssbuf__
#define __kfc_workspace__
#define __BLOCK_LOCAL__
#define __WORKGROUP_LOCAL__
#define __forceinline__ inline
#ifndef ASCENDC_DUMP
#define ASCENDC_DUMP 0
#endif

// Of register-level code, which a2a3's headers name and never run.
struct vector_bool {};
struct vector_align {};
struct vector_address {};

AICSIM_UNSCOPED_OPTION(mem_t, uint32_t, L1, L0A, L0B, L0C, UB, BT)
AICSIM_UNSCOPED_OPTION(vpart_t, uint32_t, L128, H128)
using __cce_scalar::dec;
using __cce_scalar::inc;

namespace bisheng::cce {
// No profiler listens.
inline void metrics_prof_start() {}
inline void metrics_prof_stop() {}
}  // namespace bisheng::cce

// They mark the library's barriers for the vendor's own tools.
template <class... Operands>
void __sync_all_stub(Operands... /*operands*/) {}
template <class... Operands>
void __ib_set_stub(Operands... /*operands*/) {}
template <class... Operands>
void __ib_wait_stub(Operands... /*operands*/) {}

namespace aicsim {
inline uint8_t* system_workspace = nullptr;
}
inline void __set_kfc_workspace_addr(uint8_t* workspace) {
    aicsim::system_workspace = workspace;
}
inline uint8_t* __get_kfc_workspace_addr() {
    return aicsim::system_workspace;
}

inline uint64_t get_imm(uint16_t first, uint16_t second, uint16_t third = 0, uint16_t fourth = 0) {
    return first | uint64_t{second} << 16U | uint64_t{third} << 32U | uint64_t{fourth} << 48U;
}

// The type in three bits, and the operation in the next two.
AICSIM_UNTRACED inline void set_st_atomic_cfg(uint64_t word) {
    set_st_atomic_cfg(static_cast<atomic_type_t>(word & 7U), static_cast<atomic_op_t>(word >> 3U & 3U));
}

namespace aicsim::ascend_c {

// The stub that the toolkit makes for a launch takes void* for each pointer.
struct LaunchArgument {
    struct AnyPointer {
        void* address;
        template <class T>
        operator T*() const {
            return static_cast<T*>(address);
        }
    };

    template <class T>
    constexpr decltype(auto) operator=(T&& value) const {
        if constexpr (std::is_same_v<std::decay_t<T>, void*>) {
            return AnyPointer{value};
        } else {
            return static_cast<T&&>(value);
        }
    }
};

}  // namespace aicsim::ascend_c

// The place of the lowest such bit, or -1.
AICSIM_UNTRACED inline int64_t sff1(uint64_t bits) {
    return bits == 0 ? -1 : __builtin_ctzll(bits);
}
AICSIM_UNTRACED inline int64_t sff0(uint64_t bits) {
    return sff1(~bits);
}
inline int64_t bcnt1(uint64_t bits) {
    return __builtin_popcountll(bits);
}
inline int64_t bcnt0(uint64_t bits) {
    return bcnt1(~bits);
}
inline int64_t clz(uint64_t bits) {
    return bits == 0 ? 64 : __builtin_clzll(bits);
}
// How many bits after the sign equal it, or -1 if all do.
inline int64_t sflbits(int64_t value) {
    return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

#define AICSIM_SCALAR_CONVERSION(Result, name)                          \
    AICSIM_UNTRACED inline Result name(float value) {                   \
        return aicsim::from_bits<Result>(aicsim::call(#name, {value})); \
    }
AICSIM_SCALAR_CONVERSION(half, conv_f322f16o)
AICSIM_SCALAR_CONVERSION(int32_t, conv_f322s32a)
AICSIM_SCALAR_CONVERSION(int32_t, conv_f322s32c)
AICSIM_SCALAR_CONVERSION(int32_t, conv_f322s32f)
AICSIM_SCALAR_CONVERSION(int32_t, conv_f322s32r)
#undef AICSIM_SCALAR_CONVERSION

#define AICSIM_DECLARE(name)                                                 \
    template <class... Operands>                                             \
    AICSIM_UNTRACED int64_t name(Operands... operands) {                     \
        if constexpr (sizeof...(operands) == 0) {                            \
            return static_cast<int64_t>(aicsim::call(#name));                \
        } else {                                                             \
            return static_cast<int64_t>(aicsim::call(#name, {operands...})); \
        }                                                                    \
    }
// clang-format off
AICSIM_DECLARE(get_max_min_cnt) AICSIM_DECLARE(set_l1_3d_size) AICSIM_DECLARE(dc_preload) AICSIM_DECLARE(get_pc)
AICSIM_DECLARE(get_arch_ver) AICSIM_DECLARE(get_st_atomic_cfg) AICSIM_DECLARE(create_ca_matrix_bf16)
AICSIM_DECLARE(create_cb_matrix_bf16) AICSIM_DECLARE(img2colv2_cbuf_to_ca_s4) AICSIM_DECLARE(hset_flag)
AICSIM_DECLARE(hwait_flag) AICSIM_DECLARE(vld_va_reg)

// These have no lowering, so a run that reaches one ends there as incomplete.
AICSIM_DECLARE(load_image_to_cbuf) AICSIM_DECLARE(set_aipp_spr) AICSIM_DECLARE(set_data_exp_0)
AICSIM_DECLARE(set_data_exp_1) AICSIM_DECLARE(set_data_exp_2) AICSIM_DECLARE(set_data_exp_3)
AICSIM_DECLARE(fake_overflow_status_1) AICSIM_DECLARE(get_overflow_status) AICSIM_DECLARE(get_status)
AICSIM_DECLARE(get_condition_flag) AICSIM_DECLARE(set_condition_flag) AICSIM_DECLARE(get_ffts_base_addr)
AICSIM_DECLARE(get_fpc) AICSIM_DECLARE(get_l2_in_main) AICSIM_DECLARE(get_l2_vaddr_base)
AICSIM_DECLARE(get_lpcnt) AICSIM_DECLARE(set_lpcnt) AICSIM_DECLARE(get_para_base)
AICSIM_DECLARE(get_stack_phy_base) AICSIM_DECLARE(get_thread_dim) AICSIM_DECLARE(get_thread_id)
AICSIM_DECLARE(set_l0_set_value_bf16) AICSIM_DECLARE(set_l0_set_value_h) AICSIM_DECLARE(set_l0a_2d)
AICSIM_DECLARE(set_l0b_2d) AICSIM_DECLARE(set_l1_2d) AICSIM_DECLARE(set_pcie_rd_ctrl)
// clang-format on
#undef AICSIM_DECLARE
