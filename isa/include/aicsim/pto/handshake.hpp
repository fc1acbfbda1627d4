// pto-isa's hand-made handshake between a cube core and its vector cores. Its flash attention uses it.
#pragma once

#include "pto/pto-inst.hpp"

#ifdef PTO_NPU_ARCH_A5
#define VEC_CORE_ID_OFFSET 16
#endif

namespace pto {

enum CVCommFftsEvent : uint16_t { CV_COMM_CTRL = 12, CV_COMM_RSVD_13, CV_COMM_RSVD_14, CV_COMM_RSVD_15 };
enum CVSyncMode : uint16_t {
    C_ALL_CORE_SYNC = 0,
    V_ALL_CORE_SYNC = 0,
    V_SUBCORES_SYNC = 1,
    CV_CORE_SYNC = 2
};
enum class SyncOpType : uint8_t { TSTORE_C2GM, TSTORE_V2GM, TMOV_C2UB, TINSERT_V2L1, TLOAD };

inline constexpr int kCvCommSlotBytes = 512;
inline constexpr int kCvMaxCores = 25;

constexpr uint16_t _getFFTSMsg(CVSyncMode mode, uint16_t id, uint16_t count = 1) {
    return getFFTSMsg(mode, id, count);
}

// The number of the cluster that the core belongs to. On a2a3 only the cube core knows it, and tells the
// others through the block's slot in `mailbox`.
template <int kSlotBytes = kCvCommSlotBytes, int kClusters = kCvMaxCores>
int TSYNC_CVID([[maybe_unused]] int block, [[maybe_unused]] uint8_t* mailbox) {
#ifdef PTO_NPU_ARCH_A5
    constexpr int kPerDie = 18;
    const int on_die = get_coreid() % (3 * kPerDie);
    return get_coreid() / (3 * kPerDie) * kPerDie + (on_die < kPerDie ? on_die : (on_die - kPerDie) / 2);
#else
    auto* slot = reinterpret_cast<volatile uint32_t*>(mailbox + static_cast<size_t>(block) * kSlotBytes);
#ifdef __DAV_CUBE__
    const int cluster = get_coreid() % kClusters;
    *slot = cluster;
    dcci(slot, SINGLE_CACHE_LINE);
    dsb(DSB_DDR);
    ffts_cross_core_sync(PIPE_MTE2, getFFTSMsg(CV_CORE_SYNC, CV_COMM_CTRL));
    return cluster;
#else
    dcci(slot, SINGLE_CACHE_LINE);
    wait_flag_dev(CV_COMM_CTRL);
    return *slot;
#endif
#endif
}

// `flag_id` says that a buffer is full and the next id that it is free.
template <SyncOpType kProducer, SyncOpType kConsumer>
struct TSync_Custom {
    static_assert(kConsumer == SyncOpType::TLOAD && kProducer != SyncOpType::TLOAD);
    static constexpr bool is_c2v = kProducer == SyncOpType::TSTORE_C2GM || kProducer == SyncOpType::TMOV_C2UB;
    static constexpr bool is_v2c = !is_c2v;

    uint16_t flag_id;

    void allocate() const { await(kWriter, flag_id + 1, is_c2v); }
    void record() const { signal(kWriter, flag_id, is_c2v); }
    void wait() const { await(kReader, flag_id, is_v2c); }
#ifdef PTO_NPU_ARCH_A5
    void free() const {
        signal(is_v2c ? PIPE_MTE1 : kReader, flag_id + 1, is_v2c);
    }
#else
    void free() const {
        signal(kReader, flag_id + 1, is_v2c);
    }
#endif

private:
    static constexpr pipe_t kWriter = is_c2v ? PIPE_FIX : PIPE_MTE3;
    static constexpr pipe_t kReader = kProducer == SyncOpType::TMOV_C2UB      ? PIPE_V
                                      : kProducer == SyncOpType::TINSERT_V2L1 ? PIPE_MTE1
                                                                              : PIPE_MTE2;

#ifdef PTO_NPU_ARCH_A5
    static void signal(pipe_t pipe, int id, bool on_cube) {
        set_intra_block(pipe, id);
        if (on_cube) set_intra_block(pipe, id + VEC_CORE_ID_OFFSET);
    }
    static void await(pipe_t pipe, int id, bool on_cube) {
        wait_intra_block(pipe, id);
        if (on_cube) wait_intra_block(pipe, id + VEC_CORE_ID_OFFSET);
    }
#else
    static void signal(pipe_t pipe, int id, bool /*on_cube*/) {
        ffts_cross_core_sync(pipe, getFFTSMsg(CV_CORE_SYNC, id));
    }
    static void await(pipe_t /*pipe*/, int id, bool /*on_cube*/) {
        wait_flag_dev(id);
    }
#endif
};

}  // namespace pto
