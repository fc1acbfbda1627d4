// The tasks of a system, and which of them may start.
#pragma once

#include <deque>
#include <span>

#include "models/execution/clock.hpp"
#include "models/execution/task.hpp"

namespace aicsim::models {

class TaskGraph {
public:
    struct Node {
        Task task;
        ActorRange actors;  // those of its blocks; the next stands for its runtime
        std::vector<TaskId> dependencies, dependents;
        size_t awaited = 0;  // of its dependencies
        int blocks_started = 0, blocks_left = 0;
        bool has_ended = false;
        // Everything that its dependencies have done or heard of; once it has ended, its own part too.
        Clock::Background background;
        Clock::Background learned;  // by its blocks, from signals

        [[nodiscard]] ActorId runtime_actor() const { return actors[actors.count]; }
    };

    TaskId add(const Task& task, std::span<const TaskId> dependencies);
    [[nodiscard]] const Node& operator[](TaskId id) const { return nodes_.at(isa::index_of(id)); }
    [[nodiscard]] Node& operator[](TaskId id) { return nodes_.at(isa::index_of(id)); }
    [[nodiscard]] size_t size() const { return nodes_.size(); }
    [[nodiscard]] TaskId task_of(ActorId actor) const;

    // The next whose dependencies have ended.
    std::optional<TaskId> take_ready();
    void end(TaskId id);

private:
    std::deque<Node> nodes_;
    std::deque<TaskId> ready_;
    int32_t actors_ = 0;
};

}  // namespace aicsim::models
