#include "sim/advice/sync_survey.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/connected_components.hpp>

#include "sim/analysis/flag_wrappers.hpp"
#include "sim/text/tokens.hpp"

namespace aicsim::sim {
namespace {

using isa::Opcode;
using isa::Pipe;
using models::SyncPoint;
using Pipes = std::pair<Pipe, Pipe>;

Pipes pipes_of(const SyncPoint& point) {
    if (point.opcode == Opcode::SetFlag) return {point.pipe, point.peer};
    return {point.opcode == Opcode::WaitFlag ? point.peer : point.pipe, point.pipe};
}

const SourceLine& line_of(const Location& location) {
    return location;
}

const char* label_of(Opcode opcode) {
    return opcode == Opcode::SetFlag ? "the set" : opcode == Opcode::WaitFlag ? "the wait" : "the barrier";
}

bool stores_to_gm(const isa::Instruction& instruction) {
    return std::ranges::any_of(instruction.accesses, [](const isa::Access& access) {
        return access.writes() && access.region.space() == isa::Space::Gm;
    });
}

}  // namespace

size_t SyncSurvey::vertex_of(const SyncPoint& point) {
    const auto [known, is_new] = numbers_.try_emplace(point, vertices_.size());
    if (is_new) vertices_.push_back({point});
    return known->second;
}

void SyncSurvey::on_step(const models::Step& step) {
    const isa::Instruction& instruction = step.instruction;
    const Opcode opcode = instruction.opcode;
    if (opcode == Opcode::SetFlag)
        ids_.emplace(instruction.pipe, instruction.peer, instruction.id % isa::kEventIds);
    if (instruction.pipe == Pipe::S && stores_to_gm(instruction)) {
        const auto last = last_to_hold_scalar_.find(step.core.actor);
        if (last != last_to_hold_scalar_.end()) vertices_[last->second].publishes = true;
    }
    const bool orders = opcode == Opcode::SetFlag || opcode == Opcode::WaitFlag ||
                        opcode == Opcode::Barrier || opcode == Opcode::BarrierAll;
    if (!orders || instruction.hidden) return;

    const size_t number = vertex_of({instruction.site, opcode, instruction.pipe, instruction.peer});
    Vertex& vertex = vertices_[number];
    vertex.mnemonic = instruction.mnemonic;
    vertex.from_event = instruction.from_event;
    ++vertex.count;
    if (instruction.pipe == Pipe::S && opcode != Opcode::SetFlag)
        last_to_hold_scalar_[step.core.actor] = number;
    for (const models::SignalPtr& signal : step.awaited) {
        edges_.emplace(vertex_of({signal->site, Opcode::SetFlag, signal->pipe, instruction.pipe}), number);
    }
}

std::vector<Location> SyncSurvey::lines_to_edit(SourceMap& sources) const {
    std::vector<Location> locations;
    FlagWrappers wrappers;
    for (const Vertex& vertex : vertices_) {
        locations.push_back(sources.locate(vertex.point.site, vertex.mnemonic));
        wrappers.add(locations.back(), pipes_of(vertex.point));
    }
    for (size_t i = 0; i < locations.size(); ++i) {
        const std::optional<SourceLine> caller = wrappers.caller_of(locations[i]);
        if (caller && !vertices_[i].from_event) locations[i] = {*caller};
        locations[i].callers.clear();
        locations[i].label = label_of(vertices_[i].point.opcode);
    }
    return locations;
}

std::vector<SyncGroup> SyncSurvey::groups(SourceMap& sources) const {
    using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS>;
    Graph graph(edges_.begin(), edges_.end(), vertices_.size());
    const std::vector<Location> locations = lines_to_edit(sources);
    // An edit of a line holds for all its callers.
    std::map<std::pair<SourceLine, Pipes>, size_t> first_on_line;
    for (size_t i = 0; i < vertices_.size(); ++i) {
        const auto first = first_on_line.try_emplace({locations[i], pipes_of(vertices_[i].point)}, i).first;
        boost::add_edge(first->second, i, graph);
    }
    std::vector<size_t> component(vertices_.size());
    std::vector<SyncGroup> groups(boost::connected_components(graph, component.data()));

    std::set<size_t> untouchable;
    for (size_t i = 0; i < vertices_.size(); ++i) {
        const Vertex& vertex = vertices_[i];
        // A vertex that was never executed is a hidden set.
        const bool is_of_library =
            !is_one_of(locations[i].api_call, {"", "SetFlag", "WaitFlag", "PipeBarrier"});
        if (vertex.publishes || vertex.count == 0 || is_of_library) untouchable.insert(component[i]);
        SyncGroup& group = groups[component[i]];
        std::tie(group.from, group.to) = pipes_of(vertex.point);
        group.points.push_back(vertex.point);
        if (std::ranges::count(group.locations, line_of(locations[i]), line_of) == 0)
            group.locations.push_back(locations[i]);
        if (vertex.point.opcode == Opcode::WaitFlag) continue;
        group.opcode = vertex.point.opcode;
        group.count += vertex.count;
    }
    for (const size_t number : untouchable) groups[number].points.clear();
    std::erase_if(groups, [](const SyncGroup& group) { return group.points.empty(); });
    for (SyncGroup& group : groups) std::ranges::sort(group.locations, {}, line_of);
    std::ranges::sort(groups, {}, [](const SyncGroup& group) {
        return std::tuple(-static_cast<int>(group.opcode), line_of(group.locations.front()), group.from,
                          group.to);
    });
    return groups;
}

}  // namespace aicsim::sim
