#include "sim/explore/ground.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

namespace aicsim::sim {
namespace {

constexpr uint64_t kMostCounted = 4;
constexpr unsigned kOutcomes = 4;

unsigned count_bit(const Edge& edge) {
    return 1U << std::min(edge.count, kMostCounted);
}

unsigned goal_bit(const Goal& goal) {
    return 1U << (goal.occurrence * kOutcomes + static_cast<unsigned>(goal.outcome));
}

// Less and Greater both count as unequal.
unsigned equalities(unsigned signs) {
    const unsigned equal = bit_of(Sign::Equal);
    return (signs & equal) | ((signs & ~equal) != 0 ? bit_of(Sign::Less) : 0);
}

}  // namespace

Novelty Ground::novelty_of(const DecisionLog& log, bool has_ended) const {
    Novelty most = Novelty::None;
    for (const Edge& edge : log.edges) {
        if (counts_of(edge.id) == 0) return Novelty::Edge;
        if (has_ended && (counts_of(edge.id) & count_bit(edge)) == 0) most = Novelty::LaterTrip;
    }
    for (const Comparison& comparison : log.comparisons) {
        if ((equalities(comparison.signs) & ~equalities(signs_of(comparison.id))) != 0)
            return Novelty::Equality;
    }
    for (const Goal& goal : goals_met(log, has_ended)) {
        if (!has_met(goal))
            most = std::max(most, goal.occurrence == 0 ? Novelty::FirstTrip : Novelty::LaterTrip);
    }
    return most;
}

Ground::Point& Ground::point(PointId id) {
    if (id >= points_.size()) points_.resize(id + 1);
    return points_[id];
}

void Ground::add(const DecisionLog& log, bool has_ended) {
    for (const Edge& edge : log.edges) {
        if (counts_of(edge.id) == 0) ++exits_[edge.from];
        point(edge.id).counts |= has_ended ? count_bit(edge) : 1;
    }
    for (const Comparison& comparison : log.comparisons) point(comparison.id).signs |= comparison.signs;
    for (const Goal& goal : goals_met(log, has_ended)) point(goal.place).goals |= goal_bit(goal);
}

bool Ground::has_met(const Goal& goal) const {
    return goal.place < points_.size() && (points_[goal.place].goals & goal_bit(goal)) != 0;
}

bool Ground::has_forked(BlockKey block) const {
    const auto found = exits_.find(block);
    return found != exits_.end() && found->second > 1;
}

bool repeats_as_much(const DecisionLog& log, const DecisionLog& other) {
    const auto is_repeated = [&](const Edge& edge) {
        return count_bit(*std::ranges::lower_bound(log.edges, edge.id, {}, &Edge::id)) >= count_bit(edge);
    };
    const auto is_met = [&](const Comparison& comparison) {
        const Comparison* same = log.find(comparison.id);
        return same != nullptr && (equalities(comparison.signs) & ~equalities(same->signs)) == 0;
    };
    return log.covers(other) && std::ranges::all_of(other.edges, is_repeated) &&
           std::ranges::all_of(other.comparisons, is_met);
}

uint64_t path_signature(const DecisionLog& log) {
    size_t hash = 0;
    for (const Edge& edge : log.edges) boost::hash_combine(hash, std::pair(edge.id, count_bit(edge)));
    for (const Comparison& comparison : log.comparisons)
        boost::hash_combine(hash, equalities(comparison.signs));
    return hash;
}

}  // namespace aicsim::sim
