#include "models/execution/cross_core.hpp"

#include <fmt/format.h>

namespace aicsim::models {
namespace {

using isa::CoreKind;

int wrapped(int64_t id, int ids) {
    return static_cast<int>(static_cast<uint64_t>(id) % static_cast<uint64_t>(ids));
}

int intra_block_ids(const isa::CoreInfo& core) {
    return core.kind == CoreKind::Cube ? 2 * isa::kCrossCoreIds : isa::kCrossCoreIds;
}

CrossCoreCounters::CountPtr count_of(std::vector<SignalPtr> signals) {
    auto count = std::make_shared<Count>();
    count->clock = signals.front()->clock;
    for (const SignalPtr& signal : signals) count->clock.join(signal->clock);
    count->signals = std::move(signals);
    return count;
}

}  // namespace

int counter_of(const isa::CoreInfo& core, const isa::Instruction& wait) {
    if (wait.opcode == isa::Opcode::CrossCoreWait) return wrapped(wait.id, isa::kCrossCoreIds);
    return kFirstIntraBlockCounter + wrapped(wait.id, intra_block_ids(core));
}

void CrossCoreCounters::forget(TaskId task) {
    std::erase_if(meetings_, [&](const auto& meeting) { return std::get<TaskId>(meeting.first) == task; });
}

template <class Wanted>
void CrossCoreCounters::deliver(const CoreView& sender, int counter, const CountPtr& count, Wanted wanted) {
    if (!count) return;
    for (const auto& [actor, core] : receivers_) {
        const CoreView& receiver = *core->occupant();
        if (receiver.task != sender.task || receiver.is_left_idle() || !wanted(receiver)) continue;
        core->counters[static_cast<size_t>(counter)].push(count);
        observers_.tell(&Observer::on_count, receiver, counter, *count);
    }
}

CrossCoreCounters::CountPtr CrossCoreCounters::meet(const MeetingKey& key, size_t senders,
                                                    const CoreView& sender, SignalPtr signal) {
    Meeting& meeting = meetings_[key];
    meeting[sender.actor].push(std::move(signal));
    if (meeting.size() < senders) return nullptr;

    std::vector<SignalPtr> signals;
    for (auto& [index, sets] : meeting) signals.push_back(sets.pop());
    std::erase_if(meeting, [](const auto& entry) { return entry.second.empty(); });
    if (meeting.empty()) meetings_.erase(key);
    return count_of(std::move(signals));
}

void CrossCoreCounters::set(const CoreView& sender, const isa::Instruction& instruction, SignalPtr signal) {
    if (instruction.opcode == isa::Opcode::IntraBlockSet)
        return set_intra_block(sender, instruction.id, std::move(signal));

    const int counter = wrapped(instruction.id, isa::kCrossCoreIds);
    const auto per_block = static_cast<size_t>(sender.peers());
    if (instruction.mode == kAllOfAKind) {
        const CountPtr count =
            meet({sender.task, kAllOfAKind, sender.kind, -1, counter},
                 per_block * static_cast<size_t>(sender.blocks), sender, std::move(signal));
        return deliver(sender, counter, count,
                       [&](const CoreView& core) { return core.kind == sender.kind; });
    }
    const bool within_pair = instruction.mode == kVectorPair;
    if (instruction.mode > kCubeAndVectors || (within_pair && per_block != 2)) {
        throw isa::Unsupported(fmt::format("cross-core mode {} is not supported on a {} core of a {} launch",
                                           instruction.mode, name(sender.kind), name(sender.launch)));
    }
    const CountPtr count = meet({sender.task, instruction.mode, sender.kind, sender.block, counter},
                                per_block, sender, std::move(signal));
    deliver(sender, counter, count, [&](const CoreView& core) {
        return core.block == sender.block && (core.kind == sender.kind) == within_pair;
    });
}

void CrossCoreCounters::set_intra_block(const CoreView& sender, int64_t id, SignalPtr signal) {
    const int own_id = wrapped(id, intra_block_ids(sender));
    const bool from_cube = sender.kind == CoreKind::Cube;
    const int their_id =
        from_cube ? own_id % isa::kCrossCoreIds : own_id + sender.subblock * isa::kCrossCoreIds;
    deliver(sender, kFirstIntraBlockCounter + their_id, count_of({std::move(signal)}),
            [&](const CoreView& core) {
                return core.block == sender.block && core.kind != sender.kind &&
                       (!from_cube || core.subblock == own_id / isa::kCrossCoreIds);
            });
}

}  // namespace aicsim::models
