#include "traces/text/tally.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "traces/text/folding.hpp"

namespace aicsim::traces {

Ink ink_of(sim::Verdict verdict) {
    constexpr std::array kInks{Ink::Green, Ink::Red, Ink::Yellow};
    return kInks.at(isa::index_of(verdict));
}

std::string finding_counts(std::span<const sim::KernelResult> kernels) {
    std::array<uint64_t, sim::kSeverityNames.size()> by_severity{};
    uint64_t in_baseline = 0;
    uint64_t silenced = 0;
    for (const sim::KernelResult& kernel : kernels) {
        for (const sim::Finding& finding : kernel.findings) {
            ++(finding.in_baseline ? in_baseline : by_severity.at(isa::index_of(finding.severity)));
        }
        silenced += kernel.silenced.size();
    }
    std::string text;
    for (size_t i = 0; i < by_severity.size(); ++i) {
        if (by_severity.at(i) == 0) continue;
        text += (text.empty() ? "" : ", ") + counted(by_severity.at(i), sim::kSeverityNames.at(i));
    }
    // One cause is printed once, whatever the number of its findings.
    size_t diagnostics = 0;
    for (auto begin = kernels.begin(); begin != kernels.end();) {
        const auto end = std::find_if(begin, kernels.end(),
                                      [&](const sim::KernelResult& one) { return one.file != begin->file; });
        diagnostics += fold_findings({std::exchange(begin, end), end}).size();
    }
    if (diagnostics < std::accumulate(by_severity.begin(), by_severity.end(), size_t{0}))
        text += ", in " + counted(diagnostics, "diagnostic");
    if (text.empty()) text = in_baseline > 0 ? "no new findings" : "no findings";
    if (in_baseline > 0) text += fmt::format(", {} in the baseline", grouped(in_baseline));
    if (silenced > 0) text += fmt::format(", {} silenced", grouped(silenced));
    return text;
}

std::string coverage_counts(std::span<const sim::KernelResult> kernels) {
    uint64_t reached = 0;
    uint64_t sites = 0;
    for (const sim::KernelResult& kernel : kernels) {
        reached += kernel.coverage.reached.size();
        sites += kernel.coverage.reached.size() + kernel.coverage.unreached.size();
    }
    if (sites == 0) return "no instruction sites";
    return fmt::format("{} of {} reached ({})", grouped(reached), counted(sites, "instruction site"),
                       percent(reached, sites));
}

std::string line_list(std::span<const sim::SourceLine> lines, size_t most) {
    std::string text;
    for (size_t i = 0; i < std::min(most, lines.size()); ++i) {
        if (i > 0 && lines[i].file == lines[i - 1].file) {
            text += fmt::format(", {}", lines[i].line);
        } else {
            text += fmt::format("{}{}:{}", i > 0 ? "; " : "", lines[i].file, lines[i].line);
        }
    }
    if (lines.size() > most) text += fmt::format(" and {} more", grouped(lines.size() - most));
    return text;
}

void put_explain_hint(Page& page, std::span<const sim::KernelResult> kernels) {
    std::set<std::string_view> rules;
    for (const sim::KernelResult& kernel : kernels) {
        for (const sim::Finding& finding : kernel.findings) {
            if (!finding.in_baseline) rules.insert(finding.rule);
        }
    }
    if (rules.empty()) return;
    page.put(Ink::Faint,
             fmt::format("`aicsim explain {}` says what {} rule means on the device.",
                         rules.size() == 1 ? *rules.begin() : "RULE", rules.size() == 1 ? "the" : "a"));
    page.end_line();
}

}  // namespace aicsim::traces
