#include "sim/checkers/wait_graph.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

#include "models/execution/flags.hpp"

namespace aicsim::sim {
namespace {

using isa::Instruction;
using isa::Opcode;
using isa::Pipe;
using models::BlockedPipe;

bool releases(const BlockedPipe& waiter, const BlockedPipe& holder, const Instruction& candidate) {
    const Instruction& wait = *waiter.waiting;
    const bool same_core = waiter.core == holder.core;
    const bool same_block = waiter.core->block_actors.holds(holder.core->actor);
    const bool same_id = (candidate.id - wait.id) % isa::kCrossCoreIds == 0;
    switch (wait.opcode) {
        case Opcode::WaitFlag:
            return same_core && candidate.opcode == Opcode::SetFlag &&
                   models::flag_of(candidate) == models::flag_of(wait);
        case Opcode::CrossCoreWait:
            return candidate.opcode == Opcode::CrossCoreSet && same_id && (same_block || candidate.mode == 0);
        case Opcode::IntraBlockWait:
            return candidate.opcode == Opcode::IntraBlockSet && same_id && same_block && !same_core;
        case Opcode::GetBuffer:
            return same_core && candidate.opcode == Opcode::ReleaseBuffer && candidate.id == wait.id;
        case Opcode::Data:
            return same_core && candidate.unit_flag == isa::UnitFlag::Final && candidate.pipe != wait.pipe;
        default:
            return false;
    }
}

std::vector<size_t> releasers_of(const BlockedPipe& waiter, std::span<const BlockedPipe> blocked) {
    std::vector<size_t> queued;
    std::vector<size_t> yet_to_issue;
    for (size_t i = 0; i < blocked.size(); ++i) {
        const BlockedPipe& other = blocked[i];
        const bool same_core = other.core == waiter.core;
        const bool drained = waiter.waiting->opcode == Opcode::BarrierAll && same_core && &other != &waiter;
        const bool writes = other.core->actor == waiter.writer && other.waiting->pipe == Pipe::S;
        if (drained || writes || queued_release(waiter, other) != nullptr) queued.push_back(i);
        const bool partner = !same_core && other.core->task == waiter.core->task &&
                             (waiter.core->block_actors.holds(other.core->actor) ||
                              waiter.core->launch != isa::LaunchKind::Mixed);
        if (other.waiting->pipe == Pipe::S && &other != &waiter && waiter.waiting->waits_on_another_core() &&
            partner) {
            yet_to_issue.push_back(i);
        }
    }
    return queued.empty() ? yet_to_issue : queued;
}

// Follows the waits from `start` within its component until they close.
std::vector<size_t> cycle_from(size_t start, const WaitAnalysis& analysis,
                               const std::vector<int>& component) {
    std::vector<size_t> path;
    for (size_t at = start;;) {
        if (const auto seen = std::ranges::find(path, at); seen != path.end()) return {seen, path.end()};
        path.push_back(at);
        const auto next = std::ranges::find_if(analysis.releasers[at],
                                               [&](size_t i) { return component[i] == component[at]; });
        if (next == analysis.releasers[at].end()) return path;
        at = *next;
    }
}

}  // namespace

const Instruction* queued_release(const BlockedPipe& waiter, const BlockedPipe& holder) {
    if (&waiter != &holder && releases(waiter, holder, *holder.waiting)) return holder.waiting;
    const auto found = std::ranges::find_if(
        holder.queued_behind, [&](const Instruction* next) { return releases(waiter, holder, *next); });
    return found == holder.queued_behind.end() ? nullptr : *found;
}

WaitAnalysis analyse_waits(std::span<const BlockedPipe> blocked) {
    WaitAnalysis analysis;
    if (blocked.empty()) return analysis;
    boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS> graph(blocked.size());
    for (size_t waiter = 0; waiter < blocked.size(); ++waiter) {
        analysis.releasers.push_back(releasers_of(blocked[waiter], blocked));
        for (const size_t holder : analysis.releasers.back()) boost::add_edge(waiter, holder, graph);
    }
    // Components are numbered in reverse topological order, so nothing outside the first could free it.
    std::vector<int> component(blocked.size());
    boost::strong_components(graph, component.data());
    const auto root = static_cast<size_t>(std::ranges::find(component, 0) - component.begin());
    analysis.knot = cycle_from(root, analysis, component);
    const auto first_wait = std::ranges::find_if(
        analysis.knot, [&](size_t i) { return blocked[i].waiting->opcode != Opcode::BarrierAll; });
    std::ranges::rotate(analysis.knot, first_wait);
    return analysis;
}

}  // namespace aicsim::sim
