// How a set reaches the counters of other cores.
#pragma once

#include <map>
#include <tuple>

#include "models/execution/core.hpp"
#include "models/execution/observer_list.hpp"

namespace aicsim::models {

enum CrossCoreMode : uint8_t { kAllOfAKind = 0, kVectorPair = 1, kCubeAndVectors = 2 };

class CrossCoreCounters {
public:
    using CountPtr = std::shared_ptr<const Count>;

    explicit CrossCoreCounters(const ObserverList& observers) : observers_(observers) {}

    void add_receiver(Core& core) { receivers_[core.occupant()->actor] = &core; }
    void remove_receiver(ActorId actor) { receivers_.erase(actor); }
    // Drops the task's sets that never met their fellows.
    void forget(TaskId task);

    void set(const CoreView& sender, const isa::Instruction& instruction, SignalPtr signal);

private:
    // The sets that wait for their fellows, by sender.
    using Meeting = std::map<ActorId, TokenQueue<SignalPtr>>;
    // Task, mode, kind of sender, block (or -1 for the whole task) and counter.
    using MeetingKey = std::tuple<TaskId, int, isa::CoreKind, int, int>;

    void set_intra_block(const CoreView& sender, int64_t id, SignalPtr signal);
    CountPtr meet(const MeetingKey& key, size_t senders, const CoreView& sender, SignalPtr signal);
    template <class Wanted>
    void deliver(const CoreView& sender, int counter, const CountPtr& count, Wanted wanted);

    const ObserverList& observers_;
    std::map<ActorId, Core*> receivers_;
    std::map<MeetingKey, Meeting> meetings_;
};

}  // namespace aicsim::models
