// One chip: its cores, and the counters by which they wait for each other. It outlives its tasks.
#pragma once

#include "models/execution/core.hpp"
#include "models/execution/cross_core.hpp"

namespace aicsim::models {

// Where a block runs: one core, or for a mixed block the three of a cluster.
struct Place {
    isa::LaunchKind kind;
    int number;

    struct Member {
        isa::CoreKind kind;
        int physical;
        int subblock = 0;
    };
    // The cube core first.
    [[nodiscard]] boost::container::small_vector<Member, 3> members() const;
};

// AIV3, or AIV3 of rank 1 unless that is negative.
std::string core_name(isa::CoreKind kind, int physical, int rank);

class Device {
public:
    Device(const Target& target, const ObserverList& observers);

    // Made on first use.
    Core& core(const Place::Member& member);
    // Up to so many, lowest first.
    [[nodiscard]] std::vector<Place> free_places(isa::LaunchKind kind, int count) const;

    CrossCoreCounters counters;

private:
    const Target& target_;
    std::array<std::vector<std::unique_ptr<Core>>, 2> cores_;  // by kind
};

}  // namespace aicsim::models
