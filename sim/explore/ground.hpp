// What some launches have been through between them, and so what another would add.
#pragma once

#include <unordered_map>

#include "sim/explore/goals.hpp"

namespace aicsim::sim {

// Least first.
enum class Novelty : uint8_t {
    None,
    LaterTrip,  // a comparison comes out in a new way on a loop's later trips, or an edge is taken more often
    FirstTrip,  // the same, the first time that it is made
    Equality,   // a comparison is equal or unequal for the first time, which may choose without a branch
    Edge,
};

class Ground {
public:
    [[nodiscard]] Novelty novelty_of(const DecisionLog& log, bool has_ended) const;
    void add(const DecisionLog& log, bool has_ended);

    [[nodiscard]] bool has_met(const Goal& goal) const;
    [[nodiscard]] bool has_seen(PointId id) const { return signs_of(id) != 0 || counts_of(id) != 0; }
    // Of a comparison, by bit_of.
    [[nodiscard]] unsigned signs_of(PointId id) const { return id < points_.size() ? points_[id].signs : 0; }
    [[nodiscard]] bool has_forked(BlockKey block) const;

private:
    struct Point {
        unsigned signs = 0;
        unsigned goals = 0;   // a bit for each
        unsigned counts = 0;  // of an edge: a bit each for once, twice, three times and more
    };

    [[nodiscard]] unsigned counts_of(PointId id) const {
        return id < points_.size() ? points_[id].counts : 0;
    }
    Point& point(PointId id);

    std::vector<Point> points_;
    std::unordered_map<BlockKey, int> exits_;
};

// Whether it takes every edge of the other's as often, or at least a few times, and meets its equalities.
bool repeats_as_much(const DecisionLog& log, const DecisionLog& other);

// The same for launches that take the same edges about as often, with the same comparisons equal.
uint64_t path_signature(const DecisionLog& log);

}  // namespace aicsim::sim
