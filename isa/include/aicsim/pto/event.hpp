// Events: flags whose pipes follow from the instructions on their two sides.
#pragma once

#include "aicsim/pto/basics.hpp"

namespace pto {

// Grouped by pipe; see aicsim::pipe_of.
// clang-format off
enum class Op : uint16_t {
    SCALAR, TRESHAPE, TCI, SETFMATRIX, SET_IMG2COL_RPT, SET_IMG2COL_PADDING,
    TLOAD, TPREFETCH, TEXPANDS_MAT, TFILLPAD_MAT, MGATHER_MAT,
    TSTORE_VEC, TSTORE_MAT,
    TMOV_M2B, TMOV_M2L, TMOV_M2R, TEXTRACT_M2LR, TIMG2COL,
    TMATMUL, TGEMV,
    TSTORE_ACC, TMOV_V2M, TEXTRACT_V2M, TMOV_M2S, TMOV_A2V, TMOV_A2M, TEXTRACT_A2M, TINSERT_A2M,
    VECTOR, MGATHER_VEC, MSCATTER, TABS, TADD, TADDDEQRELU, TADDRELUCONV, TADDS, TAND, TANDS, TAXPY, TCMP,
    TCMPS, TCOLARGMAX, TCOLARGMIN, TCOLEXPAND, TCOLEXPANDADD, TCOLEXPANDDIV, TCOLEXPANDEXPDIF, TCOLEXPANDMAX,
    TCOLEXPANDMIN, TCOLEXPANDMUL, TCOLEXPANDSUB, TCOLMAX, TCOLMIN, TCOLPROD, TCOLSUM, TCONCAT, TCVT,
    TDEINTERLEAVE, TDEQUANT, TDIV, TDIVS, TEXP, TEXPANDS, TFILLPAD_VEC, TFMOD, TFMODS, TFUSEDMULADD,
    TFUSEDMULADDRELU, TGATHER, TGATHERB, THISTOGRAM, TINTERLEAVE, TLOG, TLRELU, TMAX, TMAXS, TMIN, TMINS,
    TMOV_V2V, TMRGSORT, TMUL, TMULADDDST, TMULS, TNEG, TNOT, TOR, TORS, TPAIRREDUCESUM, TPARTADD, TPARTARGMAX,
    TPARTARGMIN, TPARTMAX, TPARTMIN, TPARTMUL, TPOW, TPOWS, TPRELU, TQUANT, TRANDOM, TRECIP, TRELU, TREM,
    TREMS, TROWARGMAX, TROWARGMIN, TROWEXPAND, TROWEXPANDADD, TROWEXPANDDIV, TROWEXPANDEXPDIF, TROWEXPANDMAX,
    TROWEXPANDMIN, TROWEXPANDMUL, TROWEXPANDSUB, TROWMAX, TROWMIN, TROWPROD, TROWSUM, TRSQRT, TSCATTER, TSEL,
    TSELS, TSHL, TSHLS, TSHR, TSHRS, TSORT32, TSQRT, TSUB, TSUBRELU, TSUBRELUCONV, TSUBS, TTRANS, TTRI, TXOR,
    TXORS, TMADD, TMULA,
    OP_COUNT,
};
// clang-format on

// What an instruction returns. Assigning it to an Event sets the event's flag.
struct RecordEvent {
    // The device compiler rejects a wait for one. Here it is a finding, so that the rest is judged.
    void Wait() const { aicsim::call("RecordEvent.Wait"); }
};

}  // namespace pto

namespace aicsim {

// As pto-isa has it: an Event from Vec to Mat is on FIX although the move itself runs on MTE3.
constexpr pipe_t pipe_of(pto::Op op) {
    using pto::Op;
    if (op < Op::TLOAD) return PIPE_S;
    if (op < Op::TSTORE_VEC) return PIPE_MTE2;
    if (op < Op::TMOV_M2B) return PIPE_MTE3;
    if (op < Op::TMATMUL) return PIPE_MTE1;
    if (op < Op::TSTORE_ACC) return PIPE_M;
    if (op < Op::VECTOR) return PIPE_FIX;
    return op < Op::OP_COUNT ? PIPE_V : PIPE_ALL;
}

constexpr bool crosses_cores(pto::Op source, [[maybe_unused]] pipe_t to) {
    const bool to_vector = source == pto::Op::TMOV_A2V;
    const bool to_cube = source == pto::Op::TMOV_V2M || source == pto::Op::TEXTRACT_V2M;
#ifdef PTO_NPU_ARCH_A2A3
    return (to_vector && to == PIPE_V) || (to_cube && to == PIPE_MTE1);
#else
    return to_vector || to_cube;
#endif
}

// The base of whatever an instruction can wait for; `Self` has a member Wait().
template <class Self>
struct Waitable {};

template <class... Events>
void wait_for(Waitable<Events>&... events) {
    (static_cast<Events&>(events).Wait(), ...);
}

}  // namespace aicsim

namespace pto {

template <Op kSource, Op kTarget, bool kDrawsId = true, event_t kId = EVENT_ID0>
struct Event : aicsim::Waitable<Event<kSource, kTarget, kDrawsId, kId>> {
    static constexpr Op srcOp = kSource, dstOp = kTarget;
    static constexpr pipe_t srcPipe = aicsim::pipe_of(kSource), dstPipe = aicsim::pipe_of(kTarget);
    static constexpr bool isSamePipe = srcPipe == dstPipe;
    static constexpr bool IsCrossCore = aicsim::crosses_cores(kSource, dstPipe);
    static constexpr uint8_t kNoCrossCoreId = 0xff;
    static_assert(!IsCrossCore || !kDrawsId, "a cross-core Event cannot draw its own id");

    const event_t token = kDrawsId ? static_cast<event_t>(aicsim::call("Event", {srcPipe, dstPipe})) : kId;

    Event() = default;
    Event(RecordEvent) { Record(); }
    Event& operator=(RecordEvent) { return Record(); }

    template <uint8_t kCrossCoreId = kNoCrossCoreId>
    Event& Record() {
        static_assert(!IsCrossCore || kCrossCoreId != kNoCrossCoreId, "a cross-core Event needs an id");
        if constexpr (IsCrossCore) {
#ifdef PTO_NPU_ARCH_A2A3
            ffts_cross_core_sync(srcPipe, getFFTSMsg(2, kCrossCoreId));
#else
            set_intra_block(srcPipe, kCrossCoreId);
            set_intra_block(srcPipe, kCrossCoreId + SYNC_FLAG_ID_MAX);
#endif
        } else if constexpr (!isSamePipe) {
            aicsim::call("set_flag", {srcPipe, dstPipe, token, aicsim::option("FromEvent", kDrawsId)});
        }
        return *this;
    }

    template <uint8_t kCrossCoreId = kNoCrossCoreId>
    Event& Wait() {
        static_assert(!IsCrossCore || kCrossCoreId != kNoCrossCoreId, "a cross-core Event needs an id");
        if constexpr (!IsCrossCore && !isSamePipe) {
            aicsim::call("wait_flag", {srcPipe, dstPipe, token, aicsim::option("FromEvent", kDrawsId)});
#ifdef PTO_NPU_ARCH_A2A3
        } else if constexpr (IsCrossCore) {
            wait_flag_dev(kCrossCoreId);
        } else {
#else
        } else if constexpr (IsCrossCore) {
            wait_intra_block(srcPipe, kCrossCoreId);
        } else if constexpr (srcPipe == PIPE_MTE2 || srcPipe == PIPE_MTE3) {
#endif
            pipe_barrier(srcPipe);
        }
        return *this;
    }

    template <uint8_t kCrossCoreId = kNoCrossCoreId>
    Event& Init() {
        return Record<kCrossCoreId>();
    }

    Event& InitAddr(uint64_t address) {
        set_ffts_base_addr(address);
        return *this;
    }
};

template <class T>
struct is_event : std::is_base_of<aicsim::Waitable<T>, T> {};
template <class... Ts>
inline constexpr bool all_events_v = (is_event<Ts>::value && ...);

template <class... Events>
void TSYNC(Events&... events) {
    (events.Wait(), ...);
}

template <Op kOp>
void TSYNC() {
    pipe_barrier(aicsim::pipe_of(kOp));
}

template <class... Events>
void WaitAllEvents(Events&... events) {
    TSYNC(events...);
}

template <pipe_t kFrom, pipe_t kTo>
void PtoSetWaitFlag(event_t set_id = EVENT_ID0, event_t wait_id = EVENT_ID0) {
    set_flag(kFrom, kTo, set_id);
    wait_flag(kFrom, kTo, wait_id);
}

}  // namespace pto
