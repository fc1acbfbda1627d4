// TPipe: a ring of slots between a cube core and its vector cores.
#pragma once

#include "aicsim/pto/declare.hpp"
#include "aicsim/sharing_records.hpp"

namespace aicsim {

struct FifoEndBase : abi::FifoEnd {
    AICSIM_UNTRACED explicit FifoEndBase(const abi::FifoShape* declared) : abi::FifoEnd{declared} {}

    void setTileId(int tile, int sub_tile) {
        tileIndex = tile;
        subTileIndex = sub_tile;
    }
    int getTileId() const { return tileIndex; }
    int getSubTileId() const { return subTileIndex; }
    void setEntryOffset(int offset) { entryOffset = offset; }

    AICSIM_UNTRACED Operand aicsim_operand() const {
        return object("FifoEnd", static_cast<const abi::FifoEnd*>(this));
    }
};

struct FifoProducer : FifoEndBase {
    using FifoEndBase::FifoEndBase;

    void setAllocateStatus(bool on) { waits = on; }
    bool getAllocateStatus() const { return waits; }
    void setRecordStatus(bool on) { signals = on; }
    bool getRecordStatus() const { return signals; }

    template <pto::TileSplitAxis kSplit = pto::TILE_UP_DOWN>
    void allocate() const {
        call("prod.allocate", {aicsim_operand(), kSplit});
    }
    template <pto::TileSplitAxis kSplit = pto::TILE_UP_DOWN>
    void record() const {
        call("prod.record", {aicsim_operand(), kSplit});
    }
};

struct FifoConsumer : FifoEndBase {
    using FifoEndBase::FifoEndBase;

    void setWaitStatus(bool on) { waits = on; }
    bool getWaitStatus() const { return waits; }
    void setFreeStatus(bool on) { signals = on; }
    bool getFreeStatus() const { return signals; }

    template <pto::TileSplitAxis kSplit = pto::TILE_UP_DOWN>
    void wait() const {
        call("cons.wait", {aicsim_operand(), kSplit});
    }
    template <pto::TileSplitAxis kSplit = pto::TILE_UP_DOWN>
    void free() const {
        call("cons.free", {aicsim_operand(), kSplit});
    }
};

// The base of every TMPipe.
struct TypedPipeBase {
    abi::SiteId aicsim_opened_at = aicsim_current_site();
};

template <class Pipe>
using IfTypedPipe = std::enable_if_t<std::is_base_of_v<TypedPipeBase, Pipe>, pto::RecordEvent>;

// Operands: the end, the tile or tensor, which vector core this is, the ring, the split.
template <class Data>
AICSIM_UNTRACED uint64_t call_on_fifo(const char* name, const FifoEndBase& end, const Data& data,
                                      int64_t lane, const abi::FifoRing& ring, pto::TileSplitAxis split) {
    return call(name, {end.aicsim_operand(), data, lane, object("FifoRing", &ring), split});
}

AICSIM_UNTRACED inline void rebind(TileBase& tile, uint64_t address) {
    tile.aicsim_assign(address);
}

AICSIM_UNTRACED inline void rebind(TensorBase& tensor, uint64_t address) {
    tensor.aicsim_record.address = address;
}

constexpr abi::Type quantised_type(QuantMode_t mode, abi::Type source) {
    switch (mode) {
        case F322F16:
        case QF322F16_PRE:
        case DEQF16:
        case VDEQF16:
            return abi::Type::F16;
        case F322BF16:
        case QF322BF16_PRE:
        case QS322BF16_PRE:
        case VQS322BF16_PRE:
            return abi::Type::BF16;
        case QF322B8_PRE:
        case VQF322B8_PRE:
        case REQ8:
        case VREQ8:
            return abi::Type::I8;
#ifdef PTO_NPU_ARCH_A5
        case QF322HIF8_PRE:
            return abi::Type::HiF8;
        case QF322FP8_PRE:
            return abi::Type::F8E4M3;
#endif
        default:
            return source;
    }
}

template <class Source, class... Candidates>
struct FirstOfType {
    template <abi::Type>
    using type = Source;
};
template <class Source, class First, class... Others>
struct FirstOfType<Source, First, Others...> {
    template <abi::Type kType>
    using type = std::conditional_t<kTypeOf<First> == kType, First,
                                    typename FirstOfType<Source, Others...>::template type<kType>>;
};

}  // namespace aicsim

namespace pto {

template <LayoutMode_t kLayout = LayoutMode_t::NZ2ND, QuantMode_t kQuant = NoQuant,
          ReluPreMode kRelu = ReluPreMode::NoRelu, STPhase kPhase = STPhase::Unspecified,
          uint8_t kSubBlock = 0, AtomicType kAtomic = AtomicType::AtomicNone,
          ClipReluMode_t kClip = NOCLIP_RELU, bool kChannelSplit = false>
struct FixpipeParams {
    static constexpr LayoutMode_t LayoutMode = kLayout;
    static constexpr QuantMode_t QuantPre = kQuant;
    static constexpr ReluPreMode ReluMode = kRelu;
    static constexpr STPhase Phase = kPhase;
    static constexpr uint8_t SubBlockId = kSubBlock;
    static constexpr AtomicType AtomicT = kAtomic;
    static constexpr ClipReluMode_t ClipReluMode = kClip;
    static constexpr bool IsChannelSplit = kChannelSplit;
};

template <QuantMode_t kQuant, class Source>
using FixpipeConsDType_t =
    typename aicsim::FirstOfType<Source, half, bfloat16_t, int8_t, aicsim::Opaque8<aicsim::abi::Type::HiF8>,
                                 aicsim::Opaque8<aicsim::abi::Type::F8E4M3>>::
        template type<aicsim::quantised_type(kQuant, aicsim::kTypeOf<Source>)>;

template <int kSlotBytes, int kSlots, int kLocalSlots>
struct RingFIFO : aicsim::abi::FifoRing {
    static constexpr uint32_t SLOT_SIZE = kSlotBytes, SLOT_NUM = kSlots, LOCAL_SLOT_NUM = kLocalSlots;
};

// What the device library rejects with a static_assert is a finding here.
template <uint8_t kFlag, uint8_t kDirection, uint32_t kSlotBytes, uint32_t kSlots, uint32_t kLocalSlots = 2,
          bool kNeverSplit = false, bool kUnitFlag = false>
struct TPipe {
    static constexpr auto DIR_TYPE = static_cast<Direction>(kDirection & 7);
    static constexpr aicsim::abi::FifoShape kAicsimShape{kFlag,       DIR_TYPE,    kSlotBytes, kSlots,
                                                         kLocalSlots, kNeverSplit, kUnitFlag};
    static constexpr bool is_c2v = DIR_TYPE == DIR_C2V || DIR_TYPE == DIR_C2V_GM;
    static constexpr bool is_v2c = DIR_TYPE == DIR_V2C || DIR_TYPE == DIR_V2C_GM;
    static constexpr bool is_both = DIR_TYPE == DIR_BOTH;
    static constexpr uint32_t SyncPeriod = kAicsimShape.period();

    static constexpr bool shouldWaitFree(uint32_t tile) { return kAicsimShape.push_needs_credit(tile); }
    static constexpr bool shouldNotifyFree(uint32_t tile) { return kAicsimShape.free_sends_credit(tile); }
    static constexpr uint32_t countPendingFreeCredits(uint32_t tiles) {
        return kAicsimShape.unused_credits(tiles);
    }

    using RingFiFo = RingFIFO<kSlotBytes, kSlots, kLocalSlots>;
    struct Producer : aicsim::FifoProducer {
        Producer() : FifoProducer(&kAicsimShape) {}
    };
    struct Consumer : aicsim::FifoConsumer {
        Consumer() : FifoConsumer(&kAicsimShape) {}
    };

    RingFiFo fifo;
    Producer prod;
    Consumer cons;

    explicit TPipe(void* gm_ring, uint32_t ub_base, uint32_t l1_base) : fifo{{gm_ring, ub_base, l1_base}} {
        aicsim::call("TPipe", {prod.aicsim_operand(), cons.aicsim_operand(),
                               aicsim::object("FifoRing", static_cast<aicsim::abi::FifoRing*>(&fifo))});
    }
    ~TPipe() { aicsim::call("~TPipe", {prod.aicsim_operand(), cons.aicsim_operand()}); }
};

// `Data` is a tile or a GlobalTensor.
template <class Pipe, class Data, TileSplitAxis kSplit, class... Events>
RecordEvent TPUSH(Pipe& pipe, Data& data, int32_t lane, aicsim::Waitable<Events>&... events) {
    aicsim::wait_for(events...);
    aicsim::call_on_fifo("TPUSH", pipe.prod, data, lane, pipe.fifo, kSplit);
    return {};
}

template <class Pipe, class Data, TileSplitAxis kSplit, class... Events>
RecordEvent TPUSH(Pipe& pipe, Data& data, aicsim::Waitable<Events>&... events) {
    return TPUSH<Pipe, Data, kSplit>(pipe, data, aicsim::subblock_id(), events...);
}

template <class Pipe, class Acc, class Params, class... Events>
RecordEvent TPUSH(Pipe& pipe, Acc& tile, aicsim::Waitable<Events>&... events) {
    static constexpr aicsim::abi::FifoConversion kConversion{
        aicsim::quantised_type(Params::QuantPre, aicsim::kTypeOf<typename Acc::DType>),
        Params::LayoutMode,
        Params::QuantPre,
        Params::ReluMode,
        Params::Phase,
        Params::AtomicT,
        Params::SubBlockId,
        Params::ClipReluMode != NOCLIP_RELU || Params::IsChannelSplit};
    aicsim::wait_for(events...);
    aicsim::call("TPUSH", {pipe.prod.aicsim_operand(), tile, 0,
                           aicsim::object("FifoRing", static_cast<aicsim::abi::FifoRing*>(&pipe.fifo)),
                           TILE_NO_SPLIT, aicsim::object("FifoConversion", &kConversion)});
    return {};
}

template <class Pipe, class Data, TileSplitAxis kSplit, class... Events>
RecordEvent TPOP(Pipe& pipe, Data& data, int32_t lane, aicsim::Waitable<Events>&... events) {
    aicsim::wait_for(events...);
    aicsim::rebind(data, aicsim::call_on_fifo("TPOP", pipe.cons, data, lane, pipe.fifo, kSplit));
    return {};
}

template <class Pipe, class Data, TileSplitAxis kSplit, class... Events>
RecordEvent TPOP(Pipe& pipe, Data& data, aicsim::Waitable<Events>&... events) {
    return TPOP<Pipe, Data, kSplit>(pipe, data, aicsim::subblock_id(), events...);
}

template <class Pipe, class Tensor, TileSplitAxis kSplit, class... Events>
RecordEvent TALLOC(Pipe& pipe, aicsim::TensorBase& slot, aicsim::Waitable<Events>&... events) {
    aicsim::wait_for(events...);
    aicsim::rebind(slot,
                   aicsim::call_on_fifo("TALLOC", pipe.prod, slot, aicsim::subblock_id(), pipe.fifo, kSplit));
    return {};
}

template <class Pipe, class Tensor, TileSplitAxis kSplit, class... Events>
RecordEvent TFREE(Pipe& pipe, aicsim::AnyTensor slot, aicsim::Waitable<Events>&... events) {
    aicsim::wait_for(events...);
    aicsim::call("TFREE", {pipe.cons.aicsim_operand(), slot, kSplit});
    return {};
}

template <class Pipe, TileSplitAxis kSplit = TILE_UP_DOWN, class... Events>
RecordEvent TFREE(Pipe& pipe, aicsim::Waitable<Events>&... events) {
    aicsim::wait_for(events...);
    if constexpr (std::is_base_of_v<aicsim::TypedPipeBase, Pipe>) {
        pipe.aicsim_free();
    } else {
        aicsim::call("TFREE", {pipe.cons.aicsim_operand(), kSplit});
    }
    return {};
}

}  // namespace pto
