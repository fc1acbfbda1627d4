#include "models/execution/task_graph.hpp"

namespace aicsim::models {

TaskId TaskGraph::add(const Task& task, std::span<const TaskId> dependencies) {
    const auto id = static_cast<TaskId>(nodes_.size());
    if (std::ranges::any_of(dependencies, [&](TaskId earlier) { return earlier >= id; }))
        throw std::invalid_argument("a task can depend only on tasks that were submitted before it");
    const int64_t actors = int64_t{task.blocks} * isa::cores_per_block(task.kind);
    if (actors > INT32_MAX - actors_) throw std::invalid_argument("the tasks have too many blocks in all");

    Node& node =
        nodes_.emplace_back(Node{.task = task,
                                 .actors = {static_cast<ActorId>(actors_), static_cast<int32_t>(actors)},
                                 .dependencies = {dependencies.begin(), dependencies.end()},
                                 .blocks_left = task.blocks});
    actors_ += node.actors.count;
    for (const TaskId dependency : dependencies) {
        Node& earlier = nodes_[isa::index_of(dependency)];
        node.background = Clock::background_after(node.background, earlier.background, earlier.actors);
        if (earlier.blocks_left == 0) continue;
        earlier.dependents.push_back(id);
        ++node.awaited;
    }
    if (node.awaited == 0) ready_.insert(id);
    return id;
}

bool TaskGraph::end_block(TaskId id) {
    Node& node = nodes_[isa::index_of(id)];
    if (--node.blocks_left > 0) return false;
    for (const TaskId dependent : node.dependents) {
        if (--nodes_[isa::index_of(dependent)].awaited == 0) ready_.insert(dependent);
    }
    return true;
}

}  // namespace aicsim::models
