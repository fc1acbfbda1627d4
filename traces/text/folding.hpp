// One cause is one diagnostic. The JSON report keeps every finding that is folded here.
#pragma once

#include <span>

#include "sim/result.hpp"

namespace aicsim::traces {

struct Diagnostic {
    sim::Finding finding;  // with notes on those that it stands for
    const sim::KernelResult* kernel;
};

// A finding stands for those of the same rule and lines, whatever their entry, callers or flag, and for those
// that the same change cures or the same doubtful inputs show. Findings in the baseline are left out.
std::vector<Diagnostic> fold_findings(std::span<const sim::KernelResult> kernels);

}  // namespace aicsim::traces
