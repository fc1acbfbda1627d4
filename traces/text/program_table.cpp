#include "traces/text/program_table.hpp"

namespace aicsim::traces {
namespace {

using sim::ProgramSummary;

constexpr size_t kMostKernelRows = 12;
constexpr size_t kMostLinks = 5;

void put_kernels(Page& page, const ProgramSummary& program, uint64_t cycles) {
    const auto rows = std::span(program.kernels).first(std::min(program.kernels.size(), kMostKernelRows));
    size_t width = std::string_view("kernel").size();
    for (const ProgramSummary::KernelTime& row : rows) width = std::max(width, row.kernel.size());
    page.separate();
    page.put(Ink::Bold, fmt::format("{:<{}}  {:>7}  {:>7}  {:>14}  {:>20}", "kernel", width, "tasks",
                                    "blocks", "core cycles", "on the critical chain"))
        .end_line();
    for (const ProgramSummary::KernelTime& row : rows) {
        page.format("{:<{}}  {:>7}  {:>7}  {:>14}  {:>16} {:>4}", row.kernel, width, grouped(row.tasks),
                    grouped(row.blocks), grouped(row.core_cycles), grouped(row.critical_cycles),
                    percent(row.critical_cycles, cycles));
        page.end_line();
    }
    if (program.kernels.size() > rows.size())
        page.put(Ink::Faint,
                 fmt::format("and {} more; --json lists all", program.kernels.size() - rows.size()))
            .end_line();
}

void put_chain(Page& page, const ProgramSummary& program, uint64_t cycles) {
    std::vector<ProgramSummary::Link> links = program.critical_chain;
    const auto for_cores = std::ranges::count(links, true, &ProgramSummary::Link::waited_for_cores);
    page.separate();
    page.put(Ink::Bold, "critical chain").format(" of {}", counted(links.size(), "task"));
    if (for_cores > 0) page.format(", {} of which waited for cores and not for results", grouped(for_cores));
    page.put(links.size() > kMostLinks ? "; the longest are" : "").end_line();
    const auto length = [](const ProgramSummary::Link& link) { return link.end - link.begin; };
    std::ranges::stable_sort(links, std::greater{}, length);
    links.resize(std::min(links.size(), kMostLinks));
    std::ranges::sort(links, {}, &ProgramSummary::Link::begin);
    for (const ProgramSummary::Link& link : links) {
        page.format("  {:>{}} {:>4}  task {}, `{}`", grouped(length(link)), grouped(cycles).size(),
                    percent(length(link), cycles), link.task.number, link.task.kernel);
        page.put(link.task.rank > 0 ? fmt::format(", on rank {}", link.task.rank) : "").end_line();
    }
}

}  // namespace

std::string tasks_of(const ProgramSummary& program) {
    const std::string passed_over =
        program.passed_over > 0
            ? fmt::format(", {} of them with a false predicate,", grouped(program.passed_over))
            : "";
    return fmt::format("{}{} under {}", counted(program.tasks, "task"), passed_over, program.runtime);
}

void put_program(Page& page, const ProgramSummary& program, uint64_t cycles) {
    if (cycles > 0) {
        put_kernels(page, program, cycles);
        put_chain(page, program, cycles);
        page.separate();
    }
    for (const ProgramSummary::Cores& cores : program.cores) {
        if (cycles == 0) break;
        page.put(Ink::Bold, cores.core + " cores  ");
        page.format("{} of {} used, idle for {} of the time", cores.used, cores.available,
                    percent(cores.idle_cycles, cores.idle_cycles + cores.busy_cycles))
            .end_line();
    }
    if (program.stepped_over.empty()) return;
    page.separate();
    page.put(Ink::Bold, "Stepped over, and left out of the time").end_line();
    for (const ProgramSummary::Unjudged& kernel : program.stepped_over)
        page.format("  `{}` ({}): ", kernel.kernel, counted(kernel.tasks, "task"))
            .put(Ink::Yellow, kernel.reason)
            .end_line();
}

}  // namespace aicsim::traces
