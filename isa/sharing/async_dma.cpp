// Copies and prefetches by the SDMA engine. Each is followed on Pipe::Dma by a flag to S, which Wait takes.
#include <fmt/format.h>

#include "isa/registry.hpp"
#include "isa/sharing/relay.hpp"
#include "isa/transfer/transfer.hpp"

namespace aicsim::isa {
namespace {

using pto::comm::AsyncSession;
using pto::comm::DmaEngine;
namespace sdma = pto::comm::sdma;

// Transfers are numbered from 1 on each core.
struct Transfers {
    uint64_t posted = 0;
    uint64_t awaited = 0;
    uint64_t tested = 0;
    uint64_t handed_over = 0;  // to the runtime
};

[[noreturn]] void need_peer() {
    throw Unsupported("needs a peer device: URMA and RDMA lead only to other devices");
}

// The library passes its control words to and from the engine through the session's scratch tile.
void use_scratch(const Call& call, const AsyncSession& session) {
    const Region words(Space::Ub, reinterpret_cast<uint64_t>(session.tmpBufAddr), kBlockBytes);
    call.emit({.hidden = true,
               .accesses = {{.region = words,
                             .kind = Access::Kind::Write,
                             .role = Access::Role::HiddenScratch,
                             .alignment = kBlockBytes}},
               .execute = [&](const Memory& memory) {
                   std::memset(memory.at(Space::Ub, words.begin()), 0, words.bytes());
               }});
    call.emit_hidden_barrier_all();
}

void ring_doorbell(const Call& call, const AsyncSession& session) {
    use_scratch(call, session);
    call.emit_hidden_flag_pair(Pipe::Mte3, Pipe::Mte2, static_cast<int>(session.syncId));
    emit_hidden(call, Opcode::FlushCache);
    emit_hidden(call, Opcode::DataBarrier);
}

void open_session(const Call& call, AsyncSession& session) {
    if (session.channelGroupIdx == sdma::kAutoChannelGroupIdx)
        session.channelGroupIdx = call.core().info().block;
    session.valid = session.contextGm != nullptr && session.syncId < kEventIds && session.queueNum > 0 &&
                    session.channelGroupIdx < sdma::kSdmaMaxChannel / session.queueNum;
    session.sdmaRuntimeCtx.postDoneBase = session.contextGm;
    if (session.valid) ring_doorbell(call, session);
}

void lower_build_session(Call& call) {
    const Tile scratch = call.tile(0);
    if (scratch.space != Space::Ub) call.unsupported("with a scratch tile outside UB");
    auto& session = call.object<AsyncSession>(1);
    session.tmpBufAddr = reinterpret_cast<uint8_t*>(scratch.address);
    session.tmpBufSize = static_cast<uint32_t>(scratch.element_bytes() * scratch.rows * scratch.cols);
    open_session(call, session);
}

uint64_t post(const Call& call, const AsyncSession& session, Instruction&& transfer) {
    call.emit_hidden_barrier_all();
    ring_doorbell(call, session);
    call.emit(std::move(transfer));
    emit_hidden_set(call, Pipe::Dma, Pipe::S, 0);
    return ++call.core().state<Transfers>().posted;
}

int64_t elements_of(const Tensor& tensor) {
    uint64_t elements = 1;
    for (const int64_t size : tensor.shape) elements *= static_cast<uint64_t>(std::max<int64_t>(size, 0));
    return static_cast<int64_t>(elements % (uint64_t{1} << 32));  // as the library counts
}

bool is_contiguous(const Tensor& tensor) {
    int64_t packed = 1;
    for (int axis = abi::kTensorRank - 1; axis >= 0; packed *= tensor.shape[axis--]) {
        if (tensor.shape[axis] > 1 && tensor.stride[axis] != packed) return false;
    }
    return true;
}

// Only debug builds of the library check this; others copy the source's bytes as one run regardless.
void check_ends(const Call& call, const Tensor& to, const Tensor& from) {
    for (const Tensor& end : {to, from}) {
        if (is_contiguous(end)) continue;
        call.object_to(
            rule::kInvalidInstruction,
            fmt::format("`{}` copies one run of bytes, but ${} has gaps", call.mnemonic(), end.operand),
            "copy row by row, or use TGET or TPUT");
    }
    if (elements_of(to) >= elements_of(from)) return;
    call.object_to(rule::kInvalidInstruction,
                   fmt::format("`{}` copies the {} elements of $1 into $0, which has {}", call.mnemonic(),
                               elements_of(from), elements_of(to)));
}

// a5 has no SDMA put, so its library copies through the scratch tile, and there is no event to wait for.
void put_through_scratch(const Call& call, const AsyncSession& session, const Tensor& to,
                         const Tensor& from) {
    const int64_t elements = elements_of(from);
    const auto width = static_cast<int32_t>(session.tmpBufSize / size_of(from.type));
    const Tile scratch{{.space = Space::Ub,
                        .type = from.type,
                        .order = abi::Order::RowMajor,
                        .rows = 1,
                        .cols = width,
                        .valid_rows = 1,
                        .valid_cols = static_cast<int32_t>(std::min<int64_t>(width, elements)),
                        .address = reinterpret_cast<uint64_t>(session.tmpBufAddr)},
                       2};
    const auto line = [&](const Tensor& tensor) {
        Tensor flat = matrix_for(scratch, tensor.address, elements, tensor.operand);
        flat.shape[4] = elements;
        return flat;
    };
    Relay(call, {scratch}, {.first_event = static_cast<int>(session.syncId)}).copy({line(to)}, line(from));
}

void lower_copy(Call& call) {
    const Tensor to = call.tensor(0);
    const Tensor from = call.tensor(1);
    const auto& session = call.object<const AsyncSession>(2);
    if (call.option("DmaEngine", DmaEngine::SDMA) != DmaEngine::SDMA || session.engine != DmaEngine::SDMA)
        need_peer();
    if (!session.valid) {
        return call.object_to(
            rule::kDmaWorkspace, fmt::format("`{}` copies nothing, since $2 is not valid", call.mnemonic()),
            "give BuildAsyncSession a workspace, and test what it returns", Severity::Warning);
    }
    check_ends(call, to, from);
    if (call.target().puts_through_scratch && call.mnemonic() == "TPUT_ASYNC")
        return put_through_scratch(call, session, to, from);
    if (elements_of(from) == 0) return;
    const auto offset = static_cast<int64_t>(session.commBlockOffset);
    Transfer transfer(Place(to).plus(offset), Place(from).plus(offset));
    transfer.copy({.bytes = elements_of(from) * static_cast<int64_t>(size_of(from.type))});
    call.result = post(call, session, transfer.instruction(Pipe::Dma));
}

bool is_one_packed_line(const Tensor& tensor) {
    for (int axis = 0; axis < abi::kTensorRank - 1; ++axis) {
        if (tensor.shape[axis] != 1 || tensor.stride[axis] != tensor.shape[4]) return false;
    }
    return tensor.stride[4] == 1 && tensor.shape[4] > 0;
}

// A prefetch only warms L2, so it has a cost but can race with nothing.
void lower_prefetch(Call& call) {
    const Tensor source = call.tensor(0);
    auto& session = call.object<AsyncSession>(1);
    if (!session.valid) {
        session = {.contextGm = reinterpret_cast<uint8_t*>(call.integer(2)),
                   .tmpBufSize = sdma::kUbAlignSize};
        open_session(call, session);
    }
    if (!session.valid || session.engine != DmaEngine::SDMA || source.address == 0 ||
        !is_one_packed_line(source))
        return;
    const TransferWork work{
        .from = Space::Gm, .to = Space::Gm, .bytes = source.shape[4] * size_of(source.type)};
    call.result = post(call, session, {.pipe = Pipe::Dma, .work = work});
}

void lower_event_wait(Call& call) {
    const auto& session = call.object<const AsyncSession>(0);
    const auto transfer = static_cast<uint64_t>(call.integer(1));
    auto& transfers = call.core().state<Transfers>();
    if (transfer > transfers.posted)
        call.unsupported("on an event that this core did not get from a transfer");
    call.result = transfer == 0 || session.valid ? 1 : 0;
    if (transfer == 0 || !session.valid) return;
    use_scratch(call, session);
    for (; transfers.awaited < transfer; ++transfers.awaited) emit_hidden_wait(call, Pipe::Dma, Pipe::S, 0);
}

// The first test of a transfer says "not yet", so that a kernel which ignores the answer is seen to race.
void lower_event_test(Call& call) {
    const auto transfer = static_cast<uint64_t>(call.integer(1));
    auto& transfers = call.core().state<Transfers>();
    if (transfer <= std::max(transfers.awaited, transfers.tested) || transfer > transfers.posted)
        return lower_event_wait(call);
    transfers.tested = transfer;
    const auto& session = call.object<const AsyncSession>(0);
    if (session.valid) use_scratch(call, session);
}

void lower_hand_over(Call& call) {
    const auto transfer = static_cast<uint64_t>(call.integer(0));
    auto& transfers = call.core().state<Transfers>();
    call.result = transfer > 0 && transfer <= transfers.posted ? 1 : 0;
    if (call.result != 0) transfers.handed_over = std::max(transfers.handed_over, transfer);
}

// The core stands in for the runtime, which finds the end of the transfers in their records.
void lower_await_handed_over(Call& call) {
    auto& transfers = call.core().state<Transfers>();
    for (; transfers.awaited < transfers.handed_over; ++transfers.awaited)
        emit_hidden_wait(call, Pipe::Dma, Pipe::S, 0);
}

const Registration kRegistered{
    {"DecodeSdmaEventHandle", lower_hand_over, Lowering::Kind::Query},
    {"runtime.await_transfers", lower_await_handed_over, Lowering::Kind::Query},
    polling("BuildAsyncSession", lower_build_session, Lowering::Kind::Query),
    polling("TGET_ASYNC", lower_copy),
    polling("TPUT_ASYNC", lower_copy),
    polling("TPREFETCH_ASYNC", lower_prefetch),
    {"Wait", lower_event_wait, Lowering::Kind::Query},
    {"Test", lower_event_test, Lowering::Kind::Query},
    {"UrmaPeerMrBaseAddr", [](Call&) { need_peer(); }, Lowering::Kind::Query},
};

}  // namespace
}  // namespace aicsim::isa
