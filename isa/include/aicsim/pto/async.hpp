// Copies and prefetches by the DMA engine, which works outside the core's pipes.
#pragma once

#include "aicsim/pto/declare.hpp"
#include "aicsim/sharing_records.hpp"

#ifdef PTO_NPU_ARCH_A5
#define PTO_URMA_SUPPORTED
#endif

namespace pto::comm {

struct AsyncEvent {
    uint64_t handle = 0;  // counts the core's transfers from 1
    DmaEngine engine = DmaEngine::SDMA;

    constexpr AsyncEvent() = default;
    constexpr AsyncEvent(uint64_t transfer, DmaEngine by) : handle(transfer), engine(by) {}

    constexpr bool valid() const { return handle != 0; }
    bool Wait(const AsyncSession& session) const {
        return aicsim::call("Wait", {aicsim::object("AsyncSession", &session), handle}) != 0;
    }
    bool Test(const AsyncSession& session) const {
        return aicsim::call("Test", {aicsim::object("AsyncSession", &session), handle}) != 0;
    }
};

template <DmaEngine kEngine = DmaEngine::SDMA, class...>
bool BuildAsyncSession(aicsim::AnyTile scratch, uint8_t* workspace, AsyncSession& session,
                       uint32_t sync_id = 0,
                       const sdma::SdmaBaseConfig& config = {sdma::kDefaultSdmaBlockBytes, 0, 1},
                       uint32_t channel_group = sdma::kAutoChannelGroupIdx) {
    static_assert(kEngine == DmaEngine::SDMA, "only an SDMA session takes a scratch tile");
    session = {};
    session.contextGm = workspace;
    session.syncId = sync_id;
    session.channelGroupIdx = channel_group;
    session.blockBytes = config.block_bytes;
    session.commBlockOffset = config.comm_block_offset;
    session.queueNum = config.queue_num;
    aicsim::call("BuildAsyncSession", {scratch, aicsim::object("AsyncSession", &session)});
    return session.valid;
}

template <DmaEngine kEngine>
bool BuildAsyncSession(uint8_t* workspace, uint32_t peer, AsyncSession& session) {
    static_assert(kEngine == DmaEngine::URMA, "only a URMA session has no scratch tile");
    session = {kEngine, workspace != nullptr, workspace};
    session.destRankId = peer;
    return session.valid;
}

template <DmaEngine kEngine>
bool BuildAsyncSession(uint8_t* workspace, AsyncSession& session) {
    return BuildAsyncSession<kEngine>(workspace, 0, session);
}

// Only URMA and RDMA heed the peer, and they always lead to another device.
#define AICSIM_ASYNC_COPY(name)                                                                          \
    template <DmaEngine kEngine = DmaEngine::SDMA, class..., class... Events>                            \
    AsyncEvent name(aicsim::AnyTensor dst, aicsim::AnyTensor src, const AsyncSession& session,           \
                    aicsim::Waitable<Events>&... events) {                                               \
        aicsim::wait_for(events...);                                                                     \
        return {aicsim::call(#name, {dst, src, aicsim::object("AsyncSession", &session), kEngine}),      \
                kEngine};                                                                                \
    }                                                                                                    \
    template <DmaEngine kEngine = DmaEngine::SDMA, class..., class... Events>                            \
    AsyncEvent name(aicsim::AnyTensor dst, aicsim::AnyTensor src, const AsyncSession& session, uint32_t, \
                    aicsim::Waitable<Events>&... events) {                                               \
        return name<kEngine>(dst, src, session, events...);                                              \
    }
AICSIM_ASYNC_COPY(TGET_ASYNC)
AICSIM_ASYNC_COPY(TPUT_ASYNC)
#undef AICSIM_ASYNC_COPY

namespace urma {

inline constexpr uint64_t kUrmaMaxWqeTransferBytes = uint64_t{256} << 20;

inline uint64_t UrmaPeerMrBaseAddr(uint8_t* workspace, uint32_t peer) {
    return aicsim::call("UrmaPeerMrBaseAddr", {workspace, peer});
}

}  // namespace urma

// For a runtime that waits for a transfer after the kernel has returned. Decoding an event hands it over.
namespace sdma::detail {
inline bool DecodeSdmaEventHandle(uint64_t handle, uint64_t& post, uint32_t& queues) {
    post = handle;
    queues = 1;
    return aicsim::call("DecodeSdmaEventHandle", {handle}) != 0;
}
inline uint8_t* GetPostDoneRecordAddr(uint8_t* base, uint32_t) {
    return base;
}
}  // namespace sdma::detail
}  // namespace pto::comm

namespace pto {

struct PrefetchAsyncContext {
    uint8_t* workspace = nullptr;
    comm::AsyncSession session;
    comm::AsyncSession* externalSession = nullptr;
    Tile<TileType::Vec, uint8_t, 1, comm::sdma::UB_ALIGN_SIZE> scratchTile;

    PrefetchAsyncContext() = default;
    explicit PrefetchAsyncContext(uint8_t* memory, comm::AsyncSession* shared = nullptr)
        : workspace(memory), externalSession(shared) {}

    comm::AsyncSession& GetSession() { return externalSession != nullptr ? *externalSession : session; }
    const comm::AsyncSession& GetSession() const {
        return externalSession != nullptr ? *externalSession : session;
    }
};

template <class..., class... Events>
comm::AsyncEvent TPREFETCH_ASYNC(aicsim::AnyTensor src, PrefetchAsyncContext& context,
                                 aicsim::Waitable<Events>&... events) {
    aicsim::wait_for(events...);
    return {aicsim::call("TPREFETCH_ASYNC",
                         {src, aicsim::object("AsyncSession", &context.GetSession()), context.workspace}),
            comm::DmaEngine::SDMA};
}

}  // namespace pto
