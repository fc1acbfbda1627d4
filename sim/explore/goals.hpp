// Ways in which a comparison has yet to come out, and the input values that should bring them about.
#pragma once

#include <compare>
#include <vector>

#include "sim/explore/decisions.hpp"

namespace aicsim::sim {

struct Goal {
    enum class Outcome : uint8_t { Less, Equal, Greater, ManyTrips };

    PointId place = 0;
    uint8_t occurrence = 0;
    Outcome outcome = Outcome::Less;

    auto operator<=>(const Goal&) const = default;
};

// A launch that was cut short has not shown what comes after its loops, so it meets no goal of many trips.
std::vector<Goal> goals_met(const DecisionLog& log, bool has_ended);

// A launch, with the value that it gave to the one input in question.
struct Sample {
    const DecisionLog* log;
    Wide value;
};

struct Aim {
    Goal goal;
    Wide value;
};

// Takes each comparison that the input moved between two launches for a linear function of it.
std::vector<Aim> aims_between(const Sample& before, const Sample& after);

}  // namespace aicsim::sim
