#include "sim/program/dependency_graph.hpp"

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/reverse_graph.hpp>

#include "models/execution/system.hpp"

namespace aicsim::sim {
namespace {

template <class Graph>
std::vector<bool> reachable_in(const Graph& graph, models::TaskId start) {
    std::vector<boost::default_color_type> colours(num_vertices(graph), boost::white_color);
    boost::breadth_first_visit(graph, isa::index_of(start), boost::color_map(colours.data()));
    std::vector<bool> reached(colours.size());
    for (size_t i = 0; i < colours.size(); ++i) reached[i] = colours[i] != boost::white_color;
    return reached;
}

}  // namespace

models::TaskId DependencyGraph::add(models::System& system, TaskRequest request, const TaskSetting& setting,
                                    std::vector<Dependency> dependencies) {
    std::ranges::stable_sort(dependencies, {}, &Dependency::earlier);
    const auto repeats = std::ranges::unique(dependencies, {}, &Dependency::earlier);
    dependencies.erase(repeats.begin(), repeats.end());
    const size_t vertex = add_vertex(graph_);
    std::vector<models::TaskId> earlier;
    for (const Dependency& dependency : dependencies) {
        add_edge(isa::index_of(dependency.earlier), vertex, dependency, graph_);
        earlier.push_back(dependency.earlier);
    }
    return system.submit(tasks_.emplace_back(std::move(request), setting).as_task(), earlier);
}

std::vector<Dependency> DependencyGraph::dependencies_of(models::TaskId id) const {
    std::vector<Dependency> dependencies;
    for (const auto& edge : boost::make_iterator_range(in_edges(isa::index_of(id), graph_)))
        dependencies.push_back(graph_[edge]);
    return dependencies;
}

std::vector<models::TaskId> DependencyGraph::consumers_of(models::TaskId id) const {
    std::vector<models::TaskId> consumers;
    for (const auto& edge : boost::make_iterator_range(out_edges(isa::index_of(id), graph_))) {
        if (graph_[edge].source != Dependency::Source::Sequence)
            consumers.push_back(static_cast<models::TaskId>(target(edge, graph_)));
    }
    return consumers;
}

std::vector<bool> DependencyGraph::ancestors_of(models::TaskId id) const {
    return reachable_in(boost::make_reverse_graph(graph_), id);
}

std::vector<bool> DependencyGraph::descendants_of(models::TaskId id) const {
    return reachable_in(graph_, id);
}

}  // namespace aicsim::sim
