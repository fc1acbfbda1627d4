// The tasks of a system, and which of them may start.
#pragma once

#include <deque>
#include <set>
#include <span>

#include "models/execution/clock.hpp"
#include "models/execution/task.hpp"

namespace aicsim::models {

class TaskGraph {
public:
    struct Node {
        Task task;
        ActorRange actors;
        std::vector<TaskId> dependencies, dependents;
        size_t awaited = 0;  // of its dependencies
        int blocks_left = 0;
        // Everything that its dependencies, and theirs, have done.
        Clock::Background background;
    };

    TaskId add(const Task& task, std::span<const TaskId> dependencies);
    [[nodiscard]] const Node& operator[](TaskId id) const { return nodes_.at(isa::index_of(id)); }
    [[nodiscard]] size_t size() const { return nodes_.size(); }

    // Those whose dependencies have ended, and which have not started.
    [[nodiscard]] const std::set<TaskId>& ready() const { return ready_; }
    void start(TaskId id) { ready_.erase(id); }
    // True if that was the task's last block.
    bool end_block(TaskId id);

private:
    std::deque<Node> nodes_;
    std::set<TaskId> ready_;
    int32_t actors_ = 0;
};

}  // namespace aicsim::models
