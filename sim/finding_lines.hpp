// What tells one finding from another of the same rule.
#pragma once

#include <algorithm>
#include <span>

#include "sim/result.hpp"

namespace aicsim::sim {

inline std::span<const Location> leading_locations(const Finding& finding) {
    const size_t most = finding.traits().telling_locations;
    return std::span(finding.locations).first(std::min(finding.locations.size(), most));
}

// Sorted, since the same two lines may meet either way round.
inline std::vector<SourceLine> identifying_lines(const Finding& finding) {
    const std::span<const Location> leading = leading_locations(finding);
    std::vector<SourceLine> lines(leading.begin(), leading.end());
    std::ranges::sort(lines);
    return lines;
}

// A line and then its callers.
using CallChain = std::vector<SourceLine>;

inline CallChain call_chain(const Location& location) {
    CallChain chain{location};
    chain.insert(chain.end(), location.callers.begin(), location.callers.end());
    return chain;
}

// A helper's line may be at fault for one caller and not for another, and for one flag but not the next.
struct FindingIdentity {
    std::string rule;
    std::vector<CallChain> chains;  // sorted
    std::string flag;

    explicit FindingIdentity(const Finding& finding) : rule(finding.rule), flag(finding.flag) {
        for (const Location& location : leading_locations(finding)) chains.push_back(call_chain(location));
        std::ranges::sort(chains);
    }
    auto operator<=>(const FindingIdentity&) const = default;
};

}  // namespace aicsim::sim
