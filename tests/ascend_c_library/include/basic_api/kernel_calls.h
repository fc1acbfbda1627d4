// Copies, arithmetic and flags.
#pragma once

#include "kernel_tensor.h"

namespace AscendC {

template <class T>
__aicore__ inline void DataCopy(const LocalTensor<T>& to, const GlobalTensor<T>& from, uint32_t count) {
    copy_gm_to_ubuf(to.data(), from.elements, 0, 1, count * sizeof(T) / 32, 0, 0);
}

template <class T>
__aicore__ inline void DataCopy(const GlobalTensor<T>& to, const LocalTensor<T>& from, uint32_t count) {
    copy_ubuf_to_gm(to.elements, from.data(), 0, 1, count * sizeof(T) / 32, 0, 0);
}

template <class Work>
void counting(uint32_t count, Work work) {
    set_mask_count();
    set_vector_mask(0, count);
    work();
    set_mask_norm();
    set_vector_mask(-1, -1);
}

template <class T>
__aicore__ inline void Adds(const LocalTensor<T>& to, const LocalTensor<T>& from, T value, uint32_t count) {
    counting(count, [&] { vadds(to.data(), from.data(), value, 1, 1, 1, 8, 8); });
}

template <class T>
__aicore__ inline T Total(const LocalTensor<T>& scratch, const LocalTensor<T>& from, uint32_t count) {
    counting(count, [&] { vcadd(scratch.data(), from.data(), 1, 1, 1, 8, 1); });
    set_flag(PIPE_V, PIPE_S, EVENT_ID0);
    wait_flag(PIPE_V, PIPE_S, EVENT_ID0);
    const int64_t bits = get_acc_val();
    T total;
    __builtin_memcpy(&total, &bits, sizeof total);
    return total;
}

template <class T>
__aicore__ inline void IsPositive(const LocalTensor<uint8_t>& bits, const LocalTensor<T>& from,
                                  uint32_t count) {
    vcmpvs_gt(bits.data(), from.data(), T(0), (count * sizeof(T) + 255) / 256, 1, 1, 8, 8);
}

#define ASCENDC_DEBUG_ASSERT(condition, report)
#define ASCENDC_ASSERT(condition, report)

// A release build takes any form, and only the first is there.
__aicore__ inline void TakeForm(int form) {
    ASCENDC_ASSERT(false, {"only for the vendor's CPU build"});
    if (form == 1) {
        ASCENDC_DEBUG_ASSERT((false), "no such form");
    } else if (form == 2) {
        ASCENDC_ASSERT(false, { "not needed here"; });
    }
}

// Writes 16 by 16 sums, each column by a scale of its own.
__aicore__ inline void StoreScaled(__gm__ half* to, __cbuf__ uint64_t* scales) {
    copy_cbuf_to_fbuf((__fbuf__ uint64_t*)0, scales, 1, 1, 0, 0);
    set_fpc(0);
    pipe_barrier(PIPE_FIX);
    set_nd_para(1);
    copy_matrix_cc_to_gm(to, (__cc__ int*)0, 0, 16, 16, 16, 16, 0, VDEQF16, 0, false, true);
}

inline __gm__ uint8_t* g_hcclContextReserved[2];

template <uint32_t index>
__aicore__ inline __gm__ uint8_t* GetHcclContext() {
    return g_hcclContextReserved[index];
}

// The pipes of an event are the digits of its number.
enum class HardEvent {
    MTE2_V = PIPE_MTE2 * 10 + PIPE_V,
    V_MTE2 = PIPE_V * 10 + PIPE_MTE2,
    V_MTE3 = PIPE_V * 10 + PIPE_MTE3,
    V_S = PIPE_V * 10 + PIPE_S
};

template <HardEvent event>
void SetFlag(event_t id) {
    set_flag((pipe_t)((int)event / 10), (pipe_t)((int)event % 10), id);
}

template <HardEvent event>
void WaitFlag(event_t id) {
    wait_flag((pipe_t)((int)event / 10), (pipe_t)((int)event % 10), id);
}

template <pipe_t pipe>
void PipeBarrier() {
    pipe_barrier(pipe);
}

}  // namespace AscendC
