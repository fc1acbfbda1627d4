#include "traces/text/diagnostic.hpp"

#include <algorithm>

#include "traces/text/excerpt.hpp"
#include "traces/text/witness_text.hpp"

namespace aicsim::traces {
namespace {

constexpr size_t kRemarkWidth = 100;
constexpr size_t kMostPrintedFindings = 500;

// Later lines of the text align with its first.
void put_remark(Page& page, size_t gutter, std::string_view kind, std::string_view text) {
    if (text.empty()) return;
    const size_t first_line = std::min(text.find('\n'), text.size());
    page.put(std::string(gutter + 1, ' ')).put(Ink::Blue, "= ").put(Ink::Bold, kind).put(": ");
    page.put(text.substr(0, first_line)).end_line();
    page.put_indented(text.substr(std::min(first_line + 1, text.size())), gutter + kind.size() + 5);
}

void put_edit(Page& page, size_t gutter, const sim::Insertion& edit) {
    if (!edit.text.ends_with('\n')) {
        return put_remark(
            page, gutter, "edit",
            fmt::format("at {}:{}:{}, insert `{}`", edit.file, edit.line, edit.column, edit.text));
    }
    put_remark(page, gutter, "edit", fmt::format("before {}:{}, insert", edit.file, edit.line));
    for (std::string_view rest = edit.text; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
        page.put(std::string(gutter + 1, ' '))
            .put(Ink::Green, fmt::format("+ {}", rest.substr(0, rest.find_first_of("\r\n"))))
            .end_line();
    }
}

// The count shares the line of a note that has room for it.
std::vector<std::string> notes_with_count(const sim::Finding& finding) {
    std::vector<std::string> notes = finding.notes;
    if (finding.count <= 1) return notes;
    const std::string count = "seen " + counted(finding.count, "time");
    const auto roomy = std::ranges::find_if(
        notes, [&](const std::string& note) { return note.size() + count.size() + 2 <= kRemarkWidth; });
    if (roomy == notes.end()) {
        notes.push_back(count);
    } else {
        *roomy += "; " + count;
    }
    return notes;
}

void put_heading(Page& page, const sim::Finding& finding) {
    page.separate();
    page.put(ink_of(finding.severity),
             fmt::format("{}[{}]", sim::kSeverityNames.at(isa::index_of(finding.severity)), finding.rule));
}

}  // namespace

void put_repeat(Page& page, const sim::Finding& finding, std::string_view kernel) {
    put_heading(page, finding);
    const sim::SourceLine& line = finding.locations.front();
    page.format(": at {}:{} as above, also for {}", line.file, line.line, kernel).end_line();
}

void put_finding(Page& page, const sim::Finding& finding, std::string_view kernel) {
    const Ink ink = ink_of(finding.severity);
    put_heading(page, finding);
    page.put(Ink::Bold, ": " + finding.message).end_line();
    put_excerpt(page, finding.locations, ink);

    const size_t gutter = gutter_width(finding.locations);
    for (const std::string& note : notes_with_count(finding))
        put_remark(page, gutter, "note", wrapped(note, kRemarkWidth));
    put_remark(page, gutter, "witness", wrapped(damage_of(finding), kRemarkWidth));
    put_remark(page, gutter, "help", wrapped(finding.fix, kRemarkWidth));
    for (const sim::Insertion& edit : finding.edits) put_edit(page, gutter, edit);
    if (finding.task) put_remark(page, gutter, "task", title_of(*finding.task));
    if (finding.command.empty()) {
        put_remark(page, gutter, "kernel", kernel);
        put_remark(page, gutter, "arguments", wrapped(spelled(finding.args), kRemarkWidth));
    } else {
        put_remark(page, gutter, finding.task ? "rerun" : "reproduce", finding.command);
    }
    if (finding.witness) put_remark(page, gutter, "see it", finding.witness->command);
}

void put_obstacle(Page& page, const sim::Obstacle& obstacle) {
    page.separate();
    page.put(Ink::Yellow, "incomplete").put(Ink::Bold, ": " + obstacle.reason).end_line();
    if (obstacle.location) put_excerpt(page, {&*obstacle.location, 1}, Ink::Yellow);
    if (obstacle.task)
        put_remark(page, obstacle.location ? gutter_width({&*obstacle.location, 1}) : 2, "task",
                   title_of(*obstacle.task));
    page.put_indented(obstacle.detail, 2);
}

std::vector<const sim::Finding*> printed_findings(const sim::KernelResult& kernel) {
    std::vector<const sim::Finding*> findings;
    for (const sim::Finding& finding : kernel.findings) {
        if (!finding.in_baseline) findings.push_back(&finding);
    }
    if (findings.size() <= kMostPrintedFindings) return findings;
    std::ranges::stable_sort(findings, {}, &sim::Finding::severity);
    findings.resize(kMostPrintedFindings);
    return findings;
}

void put_omitted(Page& page, const sim::KernelResult& kernel) {
    const size_t count = std::ranges::count(kernel.findings, false, &sim::Finding::in_baseline);
    if (count <= kMostPrintedFindings) return;
    page.separate();
    page.format("and {} more in {}; --json lists all", grouped(count - kMostPrintedFindings),
                title_of(kernel))
        .end_line();
}

std::string spelled(const sim::Arguments& arguments) {
    std::string text;
    for (const auto& [name, value] : arguments)
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
    return text;
}

std::string title_of(const sim::TaskLabel& task) {
    const std::string rank = task.rank > 0 ? fmt::format(", on rank {}", task.rank) : "";
    return fmt::format("{}, `{}`{}", task.number, task.kernel, rank);
}

std::string title_of(const sim::KernelResult& kernel) {
    return kernel.entry.empty() ? kernel.file : fmt::format("{} ({})", kernel.file, kernel.entry);
}

}  // namespace aicsim::traces
