// Barriers, signals and copies between cores, and between the ranks of a group.
#pragma once

#include "aicsim/pto/declare.hpp"
#include "aicsim/sharing_records.hpp"

namespace pto {

template <SyncCoreType kCores = SyncCoreType::AIVOnly>
void SYNCALL() {
    aicsim::call("SYNCALL", {kCores});
}

template <SyncAllMode kMode, SyncCoreType kCores = SyncCoreType::AIVOnly, class...>
void SYNCALL(aicsim::AnyTensor counter, int32_t participants = 0) {
#ifdef __MIX_CORE_AIV_RATIO__
    const int ratio = __MIX_CORE_AIV_RATIO__;
#else
    const int ratio = 0;
#endif
#ifdef __MIX_CORE_AIC_BLOCKS__
    const int blocks = __MIX_CORE_AIC_BLOCKS__;
#else
    const int blocks = 0;
#endif
    aicsim::call("SYNCALL", {counter, participants, kMode, kCores, aicsim::option("MixRatio", ratio),
                             aicsim::option("MixBlocks", blocks)});
}

namespace comm {

template <class T, class ShapeType, class StrideType, Layout kLayout = Layout::ND>
using GlobalSignal = GlobalTensor<T, ShapeType, StrideType, kLayout>;
using Signal = GlobalSignal<int32_t, Shape<1, 1, 1, 1, 1>, Stride<1, 1, 1, 1, 1>>;

template <int kRows, int kCols>
struct Signal2D : GlobalSignal<int32_t, Shape<1, 1, 1, kRows, kCols>, Stride<1, 1, 1, DYNAMIC, 1>> {
    Signal2D(int32_t* words, int stride = kCols)
        : Signal2D::GlobalTensor(words, {}, typename Signal2D::Stride(stride)) {}
};

AICSIM_INSTRUCTION(TNOTIFY, (class...), (aicsim::AnyTensor signal, int32_t value, NotifyOp op),
                   (signal, value, op))
AICSIM_INSTRUCTION(TWAIT, (class...), (aicsim::AnyTensor signal, int32_t value, WaitCmp test),
                   (signal, value, test))

template <class..., class... Events>
bool TTEST(aicsim::AnyTensor signal, int32_t value, WaitCmp test, aicsim::Waitable<Events>&... events) {
    aicsim::wait_for(events...);
    return aicsim::call("TTEST", {signal, value, test}) != 0;
}

#define AICSIM_ENDS aicsim::AnyTensor dst, aicsim::AnyTensor src
AICSIM_INSTRUCTION(TPUT, (AtomicType kAtomic = AtomicType::AtomicNone, class...),
                   (AICSIM_ENDS, AICSIM_TILES_1), (dst, src, a, kAtomic))
AICSIM_INSTRUCTION(TPUT, (AtomicType kAtomic = AtomicType::AtomicNone, class...),
                   (AICSIM_ENDS, AICSIM_TILES_2), (dst, src, a, b, kAtomic))
AICSIM_INSTRUCTION(TPUT, (class...), (AICSIM_ENDS, AICSIM_TILES_1, AtomicType atomic), (dst, src, a, atomic))
AICSIM_INSTRUCTION(TGET, (class...), (AICSIM_ENDS, AICSIM_TILES_1), (dst, src, a))
AICSIM_INSTRUCTION(TGET, (class...), (AICSIM_ENDS, AICSIM_TILES_2), (dst, src, a, b))
#undef AICSIM_ENDS

template <class Tensor>
struct ParallelGroup {
    using value_type = Tensor;

    Tensor* tensors = nullptr;
    int nranks = 0;
    int rootIdx = -1;

    constexpr ParallelGroup() = default;
    constexpr ParallelGroup(Tensor* each, int size, int root) : tensors(each), nranks(size), rootIdx(root) {}
    static constexpr ParallelGroup Create(Tensor* each, int size, int root) { return {each, size, root}; }

    constexpr int GetRootIdx() const { return rootIdx; }
    constexpr int GetSize() const { return nranks; }
    constexpr bool empty() const { return nranks == 0; }
    constexpr Tensor& operator[](int rank) const { return tensors[rank]; }
};

enum class CcuInputSource : uint8_t { HostManaged, AivStored };

struct CcuTriggerContext {
    uint64_t ckeSlotVA = 0;
    uint32_t mask = 0;
    uint32_t selfIdx = 0;
    CcuInputSource inputSource = CcuInputSource::HostManaged;
};

}  // namespace comm
}  // namespace pto

namespace aicsim {

template <class Tensor>
abi::RankGroup record_of(const pto::comm::ParallelGroup<Tensor>& group) {
    static_assert(sizeof(Tensor) == sizeof(abi::Tensor), "a group must consist of plain GlobalTensors");
    return {group.tensors == nullptr ? nullptr : &group.tensors->aicsim_record, group.nranks, group.rootIdx};
}

// A collective's last arguments are events, after a trigger if it runs on the CCU.
inline void await(const pto::comm::CcuTriggerContext&) {}
template <class Event>
void await(Waitable<Event>& event) {
    wait_for(event);
}

template <class... Arguments>
inline constexpr bool kAreNoTiles = (!pto::is_tile_data_v<std::remove_cv_t<Arguments>> && ...);

}  // namespace aicsim

// The prefix tells these from the TGATHER and TSCATTER on tiles.
#define AICSIM_COLLECTIVE(name, parameters, operands)                                                  \
    template <CollEngine kEngine = CollEngine::AIV, class Group, class... Rest,                        \
              std::enable_if_t<aicsim::kAreNoTiles<Rest...>, int> = 0>                                 \
    RecordEvent name(const ParallelGroup<Group>& group, aicsim::AnyTensor own, AICSIM_LIST parameters, \
                     Rest&... rest) {                                                                  \
        (aicsim::await(rest), ...);                                                                    \
        const aicsim::abi::RankGroup record = aicsim::record_of(group);                                \
        aicsim::call("comm::" #name,                                                                   \
                     {aicsim::object("RankGroup", &record), own, AICSIM_LIST operands, kEngine});      \
        return {};                                                                                     \
    }

namespace pto::comm {

AICSIM_COLLECTIVE(TGATHER, (AICSIM_TILES_1), (a))
AICSIM_COLLECTIVE(TGATHER, (AICSIM_TILES_2), (a, b))
AICSIM_COLLECTIVE(TSCATTER, (AICSIM_TILES_1), (a))
AICSIM_COLLECTIVE(TSCATTER, (AICSIM_TILES_2), (a, b))
AICSIM_COLLECTIVE(TBROADCAST, (AICSIM_TILES_1), (a))
AICSIM_COLLECTIVE(TBROADCAST, (AICSIM_TILES_2), (a, b))
AICSIM_COLLECTIVE(TREDUCE, (AICSIM_TILES_2, ReduceOp op), (a, b, op))
AICSIM_COLLECTIVE(TREDUCE, (AICSIM_TILES_3, ReduceOp op), (a, b, c, op))

}  // namespace pto::comm

#undef AICSIM_COLLECTIVE
