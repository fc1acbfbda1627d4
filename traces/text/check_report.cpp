// The text report on many kernels.
#include <algorithm>
#include <map>

#include "sim/finding_lines.hpp"
#include "traces/outcome.hpp"
#include "traces/text.hpp"
#include "traces/text/diagnostic.hpp"
#include "traces/text/folding.hpp"
#include "traces/text/tally.hpp"

namespace aicsim::traces {
namespace {

using Kernels = std::vector<const sim::KernelResult*>;

constexpr size_t kMostListed = 10;
constexpr size_t kMostLinesPerKernel = 8;

void put_list(Page& page, const std::vector<std::string>& entries, size_t indent) {
    for (size_t i = 0; i < std::min(entries.size(), kMostListed); ++i) page.put_indented(entries[i], indent);
    if (entries.size() > kMostListed) {
        page.put_indented(fmt::format("and {} more; --json lists all", grouped(entries.size() - kMostListed)),
                          indent);
    }
}

void put_habits(Page& page, const std::map<std::string, std::vector<sim::SourceLine>>& habits) {
    if (habits.empty()) return;
    page.separate();
    page.put(Ink::Bold, "Warnings that working kernels rely on")
        .put(" (--all-warnings shows each)")
        .end_line();
    for (const auto& [habit, lines] : habits) {
        page.put("  ").put(Ink::Yellow, habit);
        page.format(": {}:{}", lines.front().file, lines.front().line);
        if (lines.size() > 1) page.format(" and {} more", grouped(lines.size() - 1));
        page.end_line();
    }
}

// Findings are printed as they come, so in a long log the errors may lie far above.
void put_faulty(Page& page, const sim::Report& report) {
    std::vector<std::string> files;
    for (const sim::KernelResult& kernel : report.kernels) {
        if (std::ranges::any_of(kernel.findings, is_new_error) &&
            (files.empty() || files.back() != kernel.file))
            files.push_back(kernel.file);
    }
    if (files.empty() || report.kernels.front().file == report.kernels.back().file) return;
    page.separate();
    page.put(Ink::Bold, "Files with errors").end_line();
    put_list(page, files, 2);
}

void put_one_way(Page& page, const sim::Report& report) {
    std::set<sim::SourceLine> lines;
    for (const sim::KernelResult& kernel : report.kernels) {
        if (kernel.explored && !kernel.obstacle)
            lines.insert(kernel.explored->one_way.begin(), kernel.explored->one_way.end());
    }
    // For many files the list would be long, and no help in choosing inputs for one of them.
    if (lines.empty() || report.kernels.front().file != report.kernels.back().file) return;
    page.separate();
    page.put(Ink::Bold, "Branches that went only one way").end_line();
    page.put_indented(line_list(std::vector(lines.begin(), lines.end()), 2 * kMostLinesPerKernel), 2);
}

std::string branch_counts(const sim::Report& report) {
    uint64_t all = 0, taken = 0;
    for (const sim::KernelResult& kernel : report.kernels) {
        all += kernel.explored ? kernel.explored->branches : 0;
        taken += kernel.explored ? kernel.explored->branches_taken : 0;
    }
    if (all == 0) return {};
    return fmt::format(", {} of {} taken ({})", grouped(taken), counted(all, "branch outcome"),
                       percent(taken, all));
}

void put_unreached(Page& page, const sim::Report& report) {
    Kernels kernels;
    for (const sim::KernelResult& kernel : report.kernels) {
        if (!kernel.obstacle && !kernel.coverage.unreached.empty()) kernels.push_back(&kernel);
    }
    // The list is cut short, and a kernel that is hardly reached must not hide below the cut.
    std::ranges::stable_sort(kernels, {}, [](const sim::KernelResult* kernel) {
        return static_cast<double>(kernel->coverage.reached.size()) /
               static_cast<double>(kernel->coverage.unreached.size());
    });
    std::vector<std::string> entries;
    for (const sim::KernelResult* kernel : kernels) {
        const auto& [reached, unreached] = kernel->coverage;
        entries.push_back(fmt::format("{} ({} of {})", line_list(unreached, kMostLinesPerKernel),
                                      unreached.size(), reached.size() + unreached.size()));
    }
    if (entries.empty()) return;
    page.separate();
    page.put(Ink::Bold, "Instruction sites that no launch reached").end_line();
    put_list(page, entries, 2);
}

// The line of an obstacle's detail that says most, such as a compiler's first error.
std::string gist_of(const sim::Obstacle& obstacle) {
    if (obstacle.location) return fmt::format("at {}:{}", obstacle.location->file, obstacle.location->line);
    const std::string& detail = obstacle.detail;
    const size_t error = detail.find("error:");
    const size_t begin = error == std::string::npos ? 0 : detail.rfind('\n', error) + 1;
    return detail.substr(begin, detail.find('\n', begin) - begin);
}

void put_reason(Page& page, std::string_view reason, const Kernels& kernels) {
    page.put("  ").put(Ink::Yellow, reason).format(" ({})", counted(kernels.size(), "kernel")).end_line();
    std::vector<std::string> entries;
    const auto place_of = [](const sim::KernelResult* kernel) {
        return std::tuple(kernel->file, gist_of(*kernel->obstacle), kernel->obstacle->in_baseline);
    };
    for (auto first = kernels.begin(); first != kernels.end();) {
        const auto place = place_of(*first);
        const auto end =
            std::find_if(first, kernels.end(), [&](auto* one) { return place_of(one) != place; });
        const auto& [file, gist, in_baseline] = place;
        const std::string title =
            end - first == 1 ? title_of(**first) : fmt::format("{} ({} entries)", file, end - first);
        entries.push_back(title + (in_baseline ? ", in the baseline" : "") +
                          (gist.empty() ? "" : "\n  " + gist));
        first = end;
    }
    put_list(page, entries, 4);
}

void put_incomplete(Page& page, const sim::Report& report) {
    std::map<std::string_view, Kernels> by_reason;
    for (const sim::KernelResult& kernel : report.kernels) {
        if (kernel.obstacle) by_reason[kernel.obstacle->reason].push_back(&kernel);
    }
    if (by_reason.empty()) return;
    std::vector<std::pair<std::string_view, Kernels>> groups(by_reason.begin(), by_reason.end());
    std::ranges::stable_sort(groups, std::greater{}, [](const auto& group) { return group.second.size(); });
    page.separate();
    page.put(Ink::Bold, "Not judged to the end").end_line();
    for (const auto& [reason, kernels] : groups) put_reason(page, reason, kernels);
}

void put_targets(Page& page, const sim::Report& report) {
    std::map<std::string, uint64_t> targets;
    for (const sim::KernelResult& kernel : report.kernels) {
        if (kernel.arch.empty()) continue;
        ++targets[kernel.arch + (kernel.arch_reason.empty() ? "" : " (" + kernel.arch_reason + ")") +
                  (!kernel.ascend_c             ? ""
                   : kernel.ascend_c->auto_sync ? " in Ascend C with auto-sync"
                                                : " in Ascend C without auto-sync")];
    }
    std::vector<std::string> entries;
    entries.reserve(targets.size());
    for (const auto& [target, count] : targets) entries.push_back(counted(count, "kernel") + " on " + target);
    put_list(page, entries, 0);
}

void put_verdicts(Page& page, const sim::Report& report) {
    page.put(Ink::Bold, counted(report.kernels.size(), "kernel"));
    std::string_view separator = ": ";
    for (const auto verdict : {sim::Verdict::Clean, sim::Verdict::Faulty, sim::Verdict::Incomplete}) {
        const auto count = std::ranges::count(report.kernels, verdict, &sim::KernelResult::verdict);
        page.put(separator).put(
            count > 0 ? ink_of(verdict) : Ink::Plain,
            fmt::format("{} {}", grouped(count), sim::kVerdictNames.at(isa::index_of(verdict))));
        separator = ", ";
    }
    page.put("; ").put(finding_counts(report.kernels)).end_line();
}

}  // namespace

std::string CheckText::findings_of(std::span<const sim::KernelResult> kernels) {
    Page page(style_);
    std::vector<Diagnostic> diagnostics = fold_findings(kernels);
    // Errors come last, next to the summary, where a reader looks first.
    std::ranges::stable_sort(diagnostics, std::greater{},
                             [](const Diagnostic& one) { return one.finding.severity; });
    std::vector<decltype(printed_)::value_type> keys;
    for (const auto& [finding, kernel] : diagnostics) {
        const auto& key = keys.emplace_back(finding.severity, finding.rule, sim::identifying_lines(finding));
        const bool is_repeat = !finding.locations.empty() && printed_.contains(key);
        const bool is_habit = finding.severity == sim::Severity::Warning && !finding.relied_on.empty() &&
                              !finding.locations.empty() && !style_.all_warnings;
        if (is_habit && !is_repeat) habits_[finding.relied_on].push_back(finding.locations.front());
        if (is_habit) continue;
        if (is_repeat) {
            put_repeat(page, finding, title_of(*kernel));
        } else {
            put_finding(page, finding, fmt::format("{} on {}", title_of(*kernel), kernel->arch));
        }
    }
    printed_.insert(keys.begin(), keys.end());
    for (const sim::KernelResult& kernel : kernels) put_omitted(page, kernel);
    page.separate();
    return page.take();
}

std::string CheckText::summary_of(const sim::Report& report) const {
    Page page(style_);
    put_habits(page, habits_);
    put_unreached(page, report);
    put_one_way(page, report);
    put_incomplete(page, report);
    put_faulty(page, report);
    page.separate();
    put_explain_hint(page, report.kernels);
    put_targets(page, report);
    page.put(coverage_counts(report.kernels)).put(branch_counts(report)).end_line();
    put_verdicts(page, report);
    return page.take();
}

std::string render_check(const sim::Report& report, TextStyle style) {
    CheckText check(style);
    std::string text;
    for (auto begin = report.kernels.begin(); begin != report.kernels.end();) {
        const auto end = std::find_if(begin, report.kernels.end(), [&](const sim::KernelResult& kernel) {
            return kernel.file != begin->file;
        });
        text += check.findings_of({begin, end});
        begin = end;
    }
    return text + check.summary_of(report);
}

}  // namespace aicsim::traces
