// The tasks that wait for cores of one device. The oldest goes first, and one that finds no room holds back
// only those that need the same kind of core.
#pragma once

#include <array>
#include <set>

#include "models/execution/task.hpp"

namespace aicsim::models {

class TaskQueues {
public:
    void add(TaskId id, isa::LaunchKind kind) { queues_.at(isa::index_of(kind)).insert(id); }
    void remove(TaskId id, isa::LaunchKind kind) { queues_.at(isa::index_of(kind)).erase(id); }

    // `place` gives true once the task needs no more cores.
    template <class Place>
    void serve(Place place) {
        std::array<bool, kKinds> is_full{};
        while (true) {
            size_t oldest = kKinds;
            for (size_t kind = 0; kind < kKinds; ++kind) {
                if (is_full[kind] || queues_[kind].empty()) continue;
                if (oldest == kKinds || *queues_[kind].begin() < *queues_[oldest].begin()) oldest = kind;
            }
            if (oldest == kKinds) return;
            const TaskId id = *queues_[oldest].begin();
            is_full[oldest] = !place(id);
            if (!is_full[oldest]) queues_[oldest].erase(id);
        }
    }

private:
    static constexpr size_t kKinds = isa::index_of(isa::LaunchKind::Mixed) + 1;

    std::array<std::set<TaskId>, kKinds> queues_;
};

}  // namespace aicsim::models
