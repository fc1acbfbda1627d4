// The intrinsics that synchronise, ask where the core stands, or set a control register.
#pragma once

#include "aicsim/operand.hpp"

#define AICSIM_LIST(...) __VA_ARGS__

#define AICSIM_INTRINSIC(name, parameters, operands) \
    AICSIM_UNTRACED inline void name parameters {    \
        aicsim::call(#name, {AICSIM_LIST operands}); \
    }
#define AICSIM_NULLARY_INTRINSIC(Result, name)           \
    AICSIM_UNTRACED inline Result name() {               \
        return static_cast<Result>(aicsim::call(#name)); \
    }

AICSIM_UNTRACED inline void set_flag(pipe_t from, pipe_t to, int64_t id) {
    aicsim_call_flag("set_flag", from, to, id);
}
AICSIM_UNTRACED inline void wait_flag(pipe_t from, pipe_t to, int64_t id) {
    aicsim_call_flag("wait_flag", from, to, id);
}
AICSIM_INTRINSIC(pipe_barrier, (pipe_t pipe), (pipe))
AICSIM_INTRINSIC(get_buf, (pipe_t pipe, int64_t id, int64_t mode), (pipe, id, mode))
AICSIM_INTRINSIC(rls_buf, (pipe_t pipe, int64_t id, int64_t mode), (pipe, id, mode))

AICSIM_INTRINSIC(set_ffts_base_addr, (uint64_t address), (address))
AICSIM_INTRINSIC(ffts_cross_core_sync, (pipe_t pipe, uint64_t message), (pipe, message))
AICSIM_INTRINSIC(wait_flag_dev, (int64_t id), (id))
AICSIM_INTRINSIC(wait_flag_dev, (pipe_t pipe, int64_t id), (pipe, id))
AICSIM_INTRINSIC(set_intra_block, (pipe_t pipe, int64_t id), (pipe, id))
AICSIM_INTRINSIC(wait_intra_block, (pipe_t pipe, int64_t id), (pipe, id))

AICSIM_NULLARY_INTRINSIC(int64_t, get_block_idx)
AICSIM_NULLARY_INTRINSIC(int64_t, get_block_num)
AICSIM_NULLARY_INTRINSIC(int64_t, get_subblockid)
AICSIM_NULLARY_INTRINSIC(int64_t, get_subblockdim)
AICSIM_NULLARY_INTRINSIC(int64_t, get_coreid)
AICSIM_NULLARY_INTRINSIC(int64_t, get_sys_cnt)
AICSIM_NULLARY_INTRINSIC(void, trap)

AICSIM_NULLARY_INTRINSIC(int64_t, get_ctrl)
AICSIM_INTRINSIC(set_ctrl, (uint64_t value), (value))
AICSIM_NULLARY_INTRINSIC(void, set_mask_norm)
AICSIM_NULLARY_INTRINSIC(void, set_mask_count)
AICSIM_INTRINSIC(set_vector_mask, (uint64_t high, uint64_t low), (high, low))
AICSIM_NULLARY_INTRINSIC(void, set_atomic_none)
AICSIM_NULLARY_INTRINSIC(void, set_atomic_add)
AICSIM_NULLARY_INTRINSIC(void, set_atomic_max)
AICSIM_NULLARY_INTRINSIC(void, set_atomic_min)
AICSIM_NULLARY_INTRINSIC(void, set_atomic_f32)
AICSIM_NULLARY_INTRINSIC(void, set_atomic_f16)
AICSIM_NULLARY_INTRINSIC(void, set_atomic_bf16)
AICSIM_NULLARY_INTRINSIC(void, set_atomic_s8)
AICSIM_NULLARY_INTRINSIC(void, set_atomic_s16)
AICSIM_NULLARY_INTRINSIC(void, set_atomic_s32)

AICSIM_INTRINSIC(dcci, (const volatile void* address, uint64_t extent, uint64_t target = CACHELINE_ALL),
                 (address, extent, target))
AICSIM_INTRINSIC(dsb, (mem_dsb_t scope), (scope))

// GM accesses that bypass the scalar cache. The offset is in bytes.
template <class T>
AICSIM_UNTRACED std::remove_cv_t<T> ld_dev(T* address, int64_t offset) {
    return aicsim::from_bits<std::remove_cv_t<T>>(aicsim::call("ld_dev", {address, offset}));
}

template <class T>
AICSIM_UNTRACED void st_dev(aicsim::Exactly<std::remove_cv_t<T>> value, T* address, int64_t offset) {
    aicsim::call("st_dev", {value, address, offset});
}

AICSIM_INTRINSIC(set_st_atomic_cfg, (atomic_type_t type, atomic_op_t operation), (type, operation))

template <class T>
AICSIM_UNTRACED void st_atomic(aicsim::Exactly<T> value, T* address) {
    aicsim::call("st_atomic", {value, address});
}

template <class T>
AICSIM_UNTRACED T atomicAdd(T* address, aicsim::Exactly<T> value) {
    return aicsim::from_bits<T>(aicsim::call("atomicAdd", {address, value}));
}

AICSIM_INTRINSIC(preload, (const void* code, int64_t length), (code, length))
AICSIM_NULLARY_INTRINSIC(int64_t, get_icache_prl_st)

constexpr uint64_t sbitset0(uint64_t value, int bit) {
    return value & ~(uint64_t{1} << bit);
}

constexpr uint64_t sbitset1(uint64_t value, int bit) {
    return value | uint64_t{1} << bit;
}
