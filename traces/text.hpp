// Reports for a person to read.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "sim/result.hpp"

namespace aicsim::traces {

struct TextStyle {
    bool colour = false;
    bool all_warnings = false;  // `check` prints in full those that working kernels rely on

    // Colour if the descriptor is a terminal that can show it and NO_COLOR is not set.
    static TextStyle for_descriptor(int descriptor);
};

// For `run`: findings, the obstacle if there is one, time per pipe, event use, coverage and the verdict.
std::string render_run(const sim::KernelResult& kernel, TextStyle style);

// For `check` and `merge`: the findings file by file, as they come, and then a summary.
class CheckText {
public:
    explicit CheckText(TextStyle style) : style_(style) {}

    // The entries of one file.
    std::string findings_of(std::span<const sim::KernelResult> kernels);
    // The counts, with incomplete kernels grouped by reason.
    [[nodiscard]] std::string summary_of(const sim::Report& report) const;

private:
    TextStyle style_;
    // A header's finding is printed in full for the first file that includes it.
    std::set<std::tuple<sim::Severity, std::string, std::vector<sim::SourceLine>>> printed_;
    std::map<std::string, std::vector<sim::SourceLine>> habits_;  // the warnings that were folded, by kind
};

// The same at once, for a report whose kernels are sorted.
std::string render_check(const sim::Report& report, TextStyle style);

}  // namespace aicsim::traces
