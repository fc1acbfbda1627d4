// The changes that might cure a finding. Each sets a flag exactly as often as it waits for it, on every path.
#pragma once

#include "sim/fix/flag_balance.hpp"

namespace aicsim::sim {

using Candidate = std::vector<Addition>;

// Tiers, best first. Within a tier the cycles decide.
using Candidates = std::vector<std::vector<Candidate>>;

struct FixContext {
    KernelTexts& texts;
    SourceMap& sources;
    const FlagUses& flags;
    const std::vector<SourceLine>& unreached;
};

// The finding has a missing_order. `earlier` are the additions that are already accepted.
Candidates candidates_for(const Finding& finding, const FixContext& context,
                          std::span<const Addition> earlier);

}  // namespace aicsim::sim
