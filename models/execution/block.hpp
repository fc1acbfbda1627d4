// One block of a task, on its cores.
#pragma once

#include "models/execution/actor.hpp"
#include "models/execution/task_graph.hpp"

namespace aicsim::models {

class Block {
public:
    Block(RunState& run, Device& device, TaskId task, const TaskGraph::Node& node, int number, Place place,
          bool follows_own_task);

    [[nodiscard]] const std::vector<std::unique_ptr<Actor>>& actors() const { return actors_; }
    [[nodiscard]] const CoreView& view() const { return actors_.front()->view(); }
    [[nodiscard]] Place place() const { return place_; }
    [[nodiscard]] bool ended() const;

private:
    Place place_;
    std::array<CoreView, 3> views_;
    std::vector<std::unique_ptr<Actor>> actors_;
};

}  // namespace aicsim::models
