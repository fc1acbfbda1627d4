// A program's tasks and why each follows another. A task's place in it is its id in the system.
#pragma once

#include <boost/graph/adjacency_list.hpp>
#include <deque>

#include "sim/program/submitted_task.hpp"

namespace aicsim::sim {

struct Dependency {
    enum class Source : uint8_t {
        Explicit,
        Creator,
        Writer,
        Sequence,  // of the orchestration itself, of its calls, or within a graph
    };

    models::TaskId earlier;
    Source source;
    int argument = -1;  // the later task's tensor that leads to it
};

class DependencyGraph {
public:
    using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS, boost::no_property,
                                        Dependency>;

    // Submits it too. Of several dependencies on one task, the first stands.
    models::TaskId add(models::System& system, TaskRequest request, const TaskSetting& setting,
                       std::vector<Dependency> dependencies);

    [[nodiscard]] size_t size() const { return tasks_.size(); }
    [[nodiscard]] const SubmittedTask& operator[](models::TaskId id) const {
        return tasks_.at(isa::index_of(id));
    }
    [[nodiscard]] const std::deque<SubmittedTask>& tasks() const { return tasks_; }
    [[nodiscard]] std::vector<Dependency> dependencies_of(models::TaskId id) const;
    // Those that a tensor or an explicit dependency makes follow it.
    [[nodiscard]] std::vector<models::TaskId> consumers_of(models::TaskId id) const;
    // By id. Each counts the task itself.
    [[nodiscard]] std::vector<bool> ancestors_of(models::TaskId id) const;
    [[nodiscard]] std::vector<bool> descendants_of(models::TaskId id) const;

private:
    std::deque<SubmittedTask> tasks_;
    Graph graph_;
};

}  // namespace aicsim::sim
