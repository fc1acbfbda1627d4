#include "traces/sweep_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/text/number.hpp"
#include "traces/text/diagnostic.hpp"
#include "traces/text/tally.hpp"

namespace aicsim::traces {
namespace {

using sim::Words;

// As the first variant that uses each has them.
Words memories_of(const sim::Report& report) {
    Words names;
    for (const sim::KernelResult& kernel : report.kernels) {
        if (!kernel.explanation) continue;
        for (const sim::Explanation::MemoryUse& use : kernel.explanation->memories) {
            if (std::ranges::count(names, use.memory) == 0) names.push_back(use.memory);
        }
    }
    return names;
}

std::string trouble_of(const sim::KernelResult& kernel) {
    const auto error = std::ranges::find(kernel.findings, sim::Severity::Error, &sim::Finding::severity);
    if (error == kernel.findings.end()) return kernel.obstacle ? kernel.obstacle->reason : "";
    const std::string line =
        error->locations.empty() ? "" : fmt::format(" at line {}", error->locations.front().line);
    return fmt::format("{}{}: {}", error->rule, line, error->message);
}

Words row_of(const sim::KernelResult& kernel, const Words& memories) {
    Words row;
    for (const auto& [name, value] : kernel.variant) row.push_back(value);
    row.emplace_back(sim::kVerdictNames.at(isa::index_of(kernel.verdict())));
    if (kernel.timing && kernel.explanation) {
        const sim::Explanation& explanation = *kernel.explanation;
        sim::append(
            row, {std::to_string(kernel.timing->cycles), fmt::format("{:.2f}", kernel.timing->microseconds),
                  explanation.bound.core + ' ' + explanation.bound.pipe});
        for (const std::string& memory : memories) {
            const auto use =
                std::ranges::find(explanation.memories, memory, &sim::Explanation::MemoryUse::memory);
            row.push_back(std::to_string(use != explanation.memories.end() ? use->peak : 0));
        }
    } else {
        row.resize(row.size() + 3 + memories.size());
    }
    sim::append(row, {kernel.is_fastest ? "yes" : "", trouble_of(kernel)});
    return row;
}

// A spreadsheet would take text that begins with one of these signs for a formula.
std::string csv_cell(std::string text) {
    if (text.find_first_of("=+-@\t\r") == 0 && !sim::Number::parse(text)) text.insert(0, "'");
    if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
    sim::replace_all(text, "\"", "\"\"");
    return '"' + text + '"';
}

}  // namespace

std::vector<Words> sweep_rows(const sim::Report& report) {
    const Words memories = memories_of(report);
    std::vector<Words> rows(1);
    for (const auto& [name, value] : report.kernels.front().variant) rows[0].push_back(name);
    sim::append(rows[0], {"verdict", "cycles", "microseconds", "bound"});
    for (const std::string& memory : memories) rows[0].push_back(memory + " bytes");
    sim::append(rows[0], {"fastest", "trouble"});
    for (const sim::KernelResult& kernel : report.kernels) rows.push_back(row_of(kernel, memories));
    return rows;
}

std::string render_sweep(const sim::Report& report, TextStyle style) {
    const std::vector<Words> rows = sweep_rows(report);
    std::vector<size_t> widths(rows[0].size() - 1);
    for (const Words& row : rows) {
        for (size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
    Page page(style);
    for (size_t number = 0; number < rows.size(); ++number) {
        const sim::KernelResult* kernel = number > 0 ? &report.kernels[number - 1] : nullptr;
        const Ink ink = kernel == nullptr || kernel->is_fastest ? Ink::Bold : Ink::Plain;
        for (size_t i = 0; i < widths.size(); ++i) {
            const bool is_verdict = kernel != nullptr && i == kernel->variant.size();
            page.put(is_verdict ? ink_of(kernel->verdict()) : ink,
                     fmt::format("{:>{}}  ", rows[number][i], widths[i]));
        }
        page.put(ink, rows[number].back()).end_line();
    }
    page.separate();
    const auto fastest = std::ranges::find_if(report.kernels, &sim::KernelResult::is_fastest);
    if (fastest == report.kernels.end()) {
        page.put(Ink::Yellow, "no variant is clean").end_line();
    } else {
        page.put(Ink::Bold, "fastest clean variant: ").put(spelled(fastest->variant));
        page.format(", {}", counted(fastest->timing->cycles, "cycle")).end_line();
    }
    return page.take();
}

std::string sweep_to_csv(const sim::Report& report) {
    std::string text;
    for (Words& row : sweep_rows(report)) {
        std::ranges::transform(row, row.begin(), csv_cell);
        text += fmt::format("{}\n", fmt::join(row, ","));
    }
    return text;
}

}  // namespace aicsim::traces
