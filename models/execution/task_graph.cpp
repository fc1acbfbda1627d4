#include "models/execution/task_graph.hpp"

namespace aicsim::models {

TaskId TaskGraph::add(const Task& task, std::span<const TaskId> dependencies) {
    const auto id = static_cast<TaskId>(nodes_.size());
    if (std::ranges::any_of(dependencies, [&](TaskId earlier) { return earlier >= id; }))
        throw std::invalid_argument("a task can depend only on tasks that were submitted before it");
    const int64_t actors = int64_t{task.blocks} * isa::cores_per_block(task.kind);
    if (actors >= INT32_MAX - actors_) throw std::invalid_argument("the tasks have too many blocks in all");

    Node& node =
        nodes_.emplace_back(Node{.task = task,
                                 .actors = {static_cast<ActorId>(actors_), static_cast<int32_t>(actors)},
                                 .dependencies = {dependencies.begin(), dependencies.end()},
                                 .blocks_left = task.blocks});
    actors_ += node.actors.count + 1;
    for (const TaskId dependency : dependencies) {
        Node& earlier = nodes_[isa::index_of(dependency)];
        if (earlier.has_ended) continue;
        earlier.dependents.push_back(id);
        ++node.awaited;
    }
    if (node.awaited == 0) ready_.push_back(id);
    return id;
}

TaskId TaskGraph::task_of(ActorId actor) const {
    const auto next =
        std::ranges::upper_bound(nodes_, actor, {}, [](const Node& node) { return node.actors.first; });
    return static_cast<TaskId>(next - nodes_.begin() - 1);
}

std::optional<TaskId> TaskGraph::take_ready() {
    if (ready_.empty()) return std::nullopt;
    const TaskId id = ready_.front();
    ready_.pop_front();
    Node& node = (*this)[id];
    // The latest first, since they often follow the others, which then bring nothing new.
    for (size_t i = node.dependencies.size(); i-- > 0;) {
        const Node& earlier = (*this)[node.dependencies[i]];
        if (!Clock::has_seen_end(node.background, earlier.runtime_actor()))
            Clock::merge(node.background, earlier.background);
    }
    return id;
}

void TaskGraph::end(TaskId id) {
    Node& node = (*this)[id];
    node.has_ended = true;
    Clock::merge(node.background, std::exchange(node.learned, {}));
    node.background = Clock::background_after(node.background, {node.actors.first, node.actors.count + 1});
    for (const TaskId dependent : std::exchange(node.dependents, {})) {
        if (--(*this)[dependent].awaited == 0) ready_.push_back(dependent);
    }
}

}  // namespace aicsim::models
