// The text report on one launch.
#include "traces/text.hpp"
#include "traces/text/diagnostic.hpp"
#include "traces/text/explanation.hpp"
#include "traces/text/folding.hpp"
#include "traces/text/pipe_table.hpp"
#include "traces/text/program_table.hpp"
#include "traces/text/tally.hpp"

namespace aicsim::traces {
namespace {

constexpr size_t kHeadingWidth = 11;
constexpr size_t kFactWidth = 98;
constexpr size_t kMostUnreachedLines = 12;
constexpr size_t kPairsPerLine = 5;

void put_fact(Page& page, std::string_view heading, std::string_view text) {
    if (text.empty()) return;
    const std::string lines = wrapped(text, kFactWidth) + '\n';
    const size_t first_end = lines.find('\n');
    page.put(Ink::Bold, heading).put(std::string(kHeadingWidth - heading.size(), ' '));
    page.put(lines.substr(0, first_end)).end_line();
    page.put_indented(lines.substr(first_end + 1), kHeadingWidth);
}

std::string target_of(const sim::KernelResult& kernel) {
    std::string text = kernel.arch;
    if (!kernel.arch_reason.empty()) text += fmt::format(" ({})", kernel.arch_reason);
    if (!kernel.chip.empty()) text += ", chip " + kernel.chip;
    return text;
}

std::string launch_of(const sim::KernelResult& kernel) {
    if (kernel.core.empty() && !kernel.program) return {};
    std::string text =
        kernel.program ? tasks_of(*kernel.program) : counted(kernel.blocks, kernel.core + " block");
    if (kernel.ranks > 1)
        text += fmt::format(" on {}{} ranks", kernel.program ? "" : "each of ", kernel.ranks);
    if (!kernel.args.empty()) text += " with " + spelled(kernel.args);
    return text;
}

std::string events_of(const sim::KernelResult& kernel) {
    std::string text;
    for (size_t i = 0; i < kernel.events.size(); ++i) {
        const sim::EventUse& use = kernel.events[i];
        if (i > 0) text += i % kPairsPerLine == 0 ? ",\n" : ", ";
        text += fmt::format("{}->{} {}/{}", isa::name(use.from), isa::name(use.to), use.peak, isa::kEventIds);
    }
    return text.empty() ? text : "at peak " + text;
}

std::string range_of(const models::Timing& timing) {
    constexpr double kWorthNaming = 0.005;
    if (timing.range_microseconds.size() != 2) return {};
    std::string text = fmt::format("{:.2f} to {:.2f} µs on a device", timing.range_microseconds[0],
                                   timing.range_microseconds[1]);
    if (!timing.assumed.empty() && timing.assumed[0].share >= kWorthNaming) {
        text += fmt::format("; the main assumption is {}, {:.0f}% of the time", timing.assumed[0].figure,
                            std::max(1.0, 100 * timing.assumed[0].share));
    }
    return text;
}

void put_facts(Page& page, const sim::KernelResult& kernel) {
    page.separate();
    put_fact(page, kernel.program ? "program" : "kernel", title_of(kernel));
    put_fact(page, "target", target_of(kernel));
    put_fact(page, "launch", launch_of(kernel));
    if (const auto& build = kernel.ascend_c) {
        put_fact(page, "auto-sync",
                 fmt::format("{} ({})", build->auto_sync ? "on" : "off", build->auto_sync_reason));
        for (const sim::AscendCBuild::Case& one : build->cases)
            put_fact(page, "tiling",
                     fmt::format("key {}, {}{}", one.tiling_key, one.tiling,
                                 one.choice.empty() ? "" : ",\nfor " + spelled(one.choice)));
    }
    put_fact(page, "schedule", kernel.schedule);
    if (kernel.instructions == 0 && kernel.coverage.unreached.empty()) return;
    put_fact(page, "coverage", coverage_counts({&kernel, 1}));
    put_fact(page, "unreached", line_list(kernel.coverage.unreached, kMostUnreachedLines));
    put_fact(page, "event ids", events_of(kernel));
    if (kernel.timing) {
        put_fact(
            page, "time",
            fmt::format(
                "{}, {:.2f} µs, {}{}", counted(kernel.timing->cycles, "cycle"), kernel.timing->microseconds,
                counted(kernel.instructions, "instruction"),
                kernel.obstacle && !kernel.explanation && !kernel.program ? ", until the run stopped" : ""));
        put_fact(page, "expect", range_of(*kernel.timing));
    }
}

void put_verdict(Page& page, const sim::KernelResult& kernel) {
    const sim::Verdict verdict = kernel.verdict();
    page.separate();
    page.put(ink_of(verdict), sim::kVerdictNames.at(isa::index_of(verdict))).put(": ");
    page.put(finding_counts({&kernel, 1}));
    if (kernel.obstacle) {
        page.format(", but the {} was not judged to its end", kernel.program ? "program" : "kernel");
    } else if (verdict == sim::Verdict::Clean && kernel.coverage.is_below(sim::kDefaultMinCoverage)) {
        page.put(Ink::Yellow, fmt::format(", but only {} of {} ran", kernel.coverage.reached.size(),
                                          counted(kernel.coverage.sites(), "instruction site")));
    }
    page.end_line();
    put_explain_hint(page, {&kernel, 1});
}

}  // namespace

std::string render_run(const sim::KernelResult& kernel, TextStyle style) {
    Page page(style);
    for (const Diagnostic& diagnostic : fold_findings({&kernel, 1})) put_finding(page, diagnostic.finding);
    put_omitted(page, kernel);
    if (kernel.obstacle) put_obstacle(page, *kernel.obstacle);
    put_facts(page, kernel);
    if (kernel.timing && !kernel.program) put_pipe_table(page, *kernel.timing);
    if (kernel.program) put_program(page, *kernel.program, kernel.timing ? kernel.timing->cycles : 0);
    if (kernel.timing && kernel.explanation)
        put_explanation(page, *kernel.explanation, kernel.timing->cycles);
    put_verdict(page, kernel);
    return page.take();
}

}  // namespace aicsim::traces
