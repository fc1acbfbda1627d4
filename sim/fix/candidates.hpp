// The changes that might cure a finding. None is trusted before the patched kernel has been checked.
#pragma once

#include "sim/fix/insertions.hpp"

namespace aicsim::sim {

struct Candidate {
    Insertions insertions;
    std::string description;
};

// Tiers, best first. Within a tier the cycles decide.
using Candidates = std::vector<std::vector<Candidate>>;

// The finding has a missing_order. `tokens` are those of `file`, and `earlier` the insertions that are
// already accepted.
Candidates candidates_for(const Finding& finding, const std::string& file, const Tokens& tokens,
                          const Insertions& earlier);

}  // namespace aicsim::sim
