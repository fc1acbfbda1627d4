// What a kernel's result means for the command as a whole.
#pragma once

#include <algorithm>

#include "sim/result.hpp"

namespace aicsim::traces {

enum class Outcome { Passed, Failed, Unjudged, Excused };

inline bool is_new_error(const sim::Finding& finding) {
    return finding.severity == sim::Severity::Error && !finding.in_baseline;
}

inline Outcome outcome_of(const sim::KernelResult& kernel, bool allow_incomplete) {
    if (std::ranges::any_of(kernel.findings, is_new_error)) return Outcome::Failed;
    if (!kernel.obstacle) return Outcome::Passed;
    return allow_incomplete || kernel.obstacle->in_baseline ? Outcome::Excused : Outcome::Unjudged;
}

inline size_t count_outcomes(const sim::Report& report, Outcome outcome, bool allow_incomplete) {
    return std::ranges::count(report.kernels, outcome, [&](const sim::KernelResult& kernel) {
        return outcome_of(kernel, allow_incomplete);
    });
}

}  // namespace aicsim::traces
