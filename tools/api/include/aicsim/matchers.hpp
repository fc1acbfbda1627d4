// GoogleTest matchers for a Result. One that fails prints the launch's report.
//
//     EXPECT_THAT(add.launch({out, x, y, n}), AllOf(IsClean(), TakesAtMostCycles(5000)));
#pragma once

#include <gmock/gmock.h>

#include "aicsim/aicsim.hpp"

// NOLINTBEGIN(readability-identifier-naming)
namespace aicsim {

// Warnings are allowed.
MATCHER(IsClean, "") {
    return arg.verdict == Result::Verdict::Clean;
}

MATCHER_P(IsIncomplete, part_of_reason, "") {
    return arg.verdict == Result::Verdict::Incomplete && arg.reason.find(part_of_reason) != std::string::npos;
}

MATCHER_P(HasFinding, rule, "") {
    return std::any_of(arg.findings.begin(), arg.findings.end(),
                       [&](const auto& finding) { return finding.rule == rule; });
}

MATCHER_P2(HasFindingAt, rule, line, "") {
    for (const Result::Finding& finding : arg.findings) {
        for (const Result::Location& location : finding.locations) {
            if (finding.rule == rule && location.line == line) return true;
        }
    }
    return false;
}

// A launch that stopped early is not fast.
MATCHER_P(TakesAtMostCycles, cycles, "") {
    *result_listener << "which takes " << arg.cycles << " cycles";
    return arg.finished && arg.cycles <= static_cast<uint64_t>(cycles);
}

}  // namespace aicsim
// NOLINTEND(readability-identifier-naming)
