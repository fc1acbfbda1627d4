// SYNCALL: a barrier over the cores of a launch, by cross-core flags or by a counter in GM.
#include <fmt/format.h>

#include "isa/registry.hpp"
#include "isa/sharing/signals.hpp"

namespace aicsim::isa {
namespace {

using pto::SyncCoreType;
using pto::comm::WaitCmp;

constexpr int kCubesMet = 11, kVectorsArrived = 12, kVectorsReleased = 13, kVectorsMet = 14;

void meet_own_kind(const Call& call, bool cube) {
    emit_hidden_signal(call, cube ? Pipe::Fix : Pipe::Mte3, SignalMode::AllOfAKind,
                       cube ? kCubesMet : kVectorsMet);
    emit_hidden(call, Opcode::CrossCoreWait, Pipe::S, cube ? kCubesMet : kVectorsMet);
}

// Each cube core collects its vector cores, meets the other cube cores, and then lets its own go on.
void meet_all(const Call& call, bool cube) {
    const auto within_block = [&](Opcode opcode, Pipe pipe, int flag) {
        emit_hidden(call, opcode, pipe, flag);
        if (cube) emit_hidden(call, opcode, pipe, flag + kCrossCoreIds);
    };
    const auto send = [&](int flag) {
        if (call.target().has_intra_block_flags)
            return within_block(Opcode::IntraBlockSet, cube ? Pipe::S : Pipe::Mte3, flag);
        emit_hidden_signal(call, Pipe::Mte3, SignalMode::CubeAndVectors, flag);
    };
    const auto receive = [&](int flag) {
        if (call.target().has_intra_block_flags) return within_block(Opcode::IntraBlockWait, Pipe::S, flag);
        emit_hidden(call, Opcode::CrossCoreWait, Pipe::S, flag);
    };
    if (cube) {
        receive(kVectorsArrived);
        meet_own_kind(call, cube);
        send(kVectorsReleased);
    } else {
        send(kVectorsArrived);
        receive(kVectorsReleased);
    }
}

// A cube core cannot see how many vector cores it has, and assumes one unless the build says otherwise.
int64_t participants_of(const Call& call, SyncCoreType cores) {
    const CoreInfo& core = call.core().info();
    if (call.integer(1) != 0) return call.integer(1);
    if (cores != SyncCoreType::Mix) return core.blocks;
    const auto declared = [&](std::string_view label, int otherwise) {
        return call.option(label, 0) != 0 ? call.option(label, 0) : otherwise;
    };
    return int64_t{declared("MixBlocks", core.blocks)} * (1 + declared("MixRatio", core.peers()));
}

// The counter only ever rises: each barrier ends at the next multiple of the number of participants.
void meet_at_counter(const Call& call, SyncCoreType cores) {
    const int64_t participants = participants_of(call, cores);
    if (participants < 1) {
        return call.object_to(rule::kInvalidInstruction,
                              fmt::format("`SYNCALL` cannot wait for {} cores", participants));
    }
    const Region counter = first_word(call);
    emit_hidden(call, Opcode::DataBarrier);
    const int64_t before = add_atomically(call, counter, 1);
    await_words(call, counter, WaitCmp::GE, static_cast<int32_t>((before / participants + 1) * participants));
    call.emit_hidden_barrier_all();
}

void lower_barrier(Call& call) {
    const auto cores = call.option("SyncCoreType", SyncCoreType::AIVOnly);
    const bool cube = call.core().info().kind == CoreKind::Cube;
    call.emit_hidden_barrier_all();
    if (cores == (cube ? SyncCoreType::AIVOnly : SyncCoreType::AICOnly)) return;
    if (call.option("SyncAllMode", pto::SyncAllMode::Hard) == pto::SyncAllMode::Soft)
        return meet_at_counter(call, cores);
    if (cores == SyncCoreType::Mix) return meet_all(call, cube);
    meet_own_kind(call, cube);
}

const Registration kRegistered{polling("SYNCALL", lower_barrier)};

}  // namespace
}  // namespace aicsim::isa
