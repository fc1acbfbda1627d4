#include "traces/text/explanation.hpp"

#include <algorithm>
#include <filesystem>

namespace aicsim::traces {
namespace {

using sim::Explanation;

constexpr size_t kMostLines = 5;
constexpr size_t kMostOtherStalls = 3;
constexpr size_t kTextWidth = 106;
constexpr uint64_t kLeastPercent = 1;

std::string place(const std::string& file, int line) {
    return file.empty() ? "" : fmt::format("{}:{}", std::filesystem::path(file).filename().string(), line);
}

std::string cause_of(const Explanation::StallLine& stall) {
    if (stall.cause == "barrier") return fmt::format("waits at a barrier for {} to drain", stall.awaited);
    if (stall.cause == "full-queue") return fmt::format("waits for room in the queue of {}", stall.awaited);
    return fmt::format("waits for {}{}, set at {}", stall.awaited,
                       stall.cause == "flag" ? "" : " of another core",
                       place(stall.signal_file, stall.signal_line));
}

template <class Line, class Describe>
void put_lines(Page& page, std::string_view heading, const std::vector<Line>& lines, uint64_t cycles,
               Describe describe) {
    size_t count = 0;
    size_t width = 0;
    for (; count < std::min(lines.size(), kMostLines) && 100 * lines[count].cycles >= kLeastPercent * cycles;
         ++count) {
        width = std::max(width, place(lines[count].file, lines[count].line).size());
    }
    if (count == 0) return;
    page.separate();
    page.put(Ink::Bold, heading).end_line();
    for (size_t i = 0; i < count; ++i) {
        const Line& line = lines[i];
        page.format("  {:>{}} {:>4}  {:<3} {:<4}  {:<{}}  {}", grouped(line.cycles), grouped(cycles).size(),
                    percent(line.cycles, cycles), line.core, line.pipe, place(line.file, line.line), width,
                    describe(line));
        page.end_line();
    }
}

// A pipe off the critical path has time to spare, and a full queue only says that S is far ahead. Such
// stalls, though long, must not crowd out the causes.
void put_stalls(Page& page, const std::vector<Explanation::StallLine>& stalls, uint64_t cycles) {
    std::vector<Explanation::StallLine> critical, others;
    std::ranges::partition_copy(stalls, std::back_inserter(critical), std::back_inserter(others),
                                &Explanation::StallLine::is_critical);
    std::ranges::stable_partition(others, [&](const Explanation::StallLine& stall) {
        return stall.cause != "full-queue" && 100 * stall.cycles >= kLeastPercent * cycles;
    });
    others.resize(std::min(others.size(), kMostOtherStalls));
    put_lines(page, "stalls on the critical path", critical, cycles, cause_of);
    put_lines(page, "other stalls", others, cycles, cause_of);
}

std::string size_of(uint64_t bytes) {
    return bytes < 1024 ? fmt::format("{} B", bytes)
                        : fmt::format("{:.4g} KiB", static_cast<double>(bytes) / 1024);
}

void put_figure(Page& page, std::string_view heading, const std::string& text) {
    if (!text.empty()) page.put(Ink::Bold, fmt::format("{:<11}", heading)).put(text).end_line();
}

void put_figures(Page& page, const Explanation& explanation) {
    page.separate();
    const Explanation::Rates& rates = explanation.rates;
    if (rates.gm_bytes > 0) {
        put_figure(page, "bandwidth",
                   fmt::format("GM {:.1f} of {:.0f} GB/s, HBM {:.1f} of {:.0f} GB/s, {:.0f}% of reads hit L2",
                               rates.gm_gb_per_s, rates.l2_peak_gb_per_s, rates.hbm_gb_per_s,
                               rates.hbm_peak_gb_per_s, 100 * rates.l2_hit_ratio));
    }
    if (rates.flops > 0)
        put_figure(page, "cube", fmt::format("{:.2f} of {:.0f} TFLOP/s", rates.tflops, rates.peak_tflops));
    for (const Explanation::Balance& cores : explanation.balance) {
        if (cores.used == 1) continue;
        put_figure(page, cores.core + " cores",
                   fmt::format("{} of {}, finishing from cycle {} to {}", cores.used, cores.available,
                               grouped(cores.first), grouped(cores.last)));
    }
    std::string memories;
    for (const Explanation::MemoryUse& use : explanation.memories) {
        memories += fmt::format("{}{} {} of {}", memories.empty() ? "" : ", ", use.memory, size_of(use.peak),
                                size_of(use.capacity));
    }
    put_figure(page, "memory", memories);
}

}  // namespace

void put_explanation(Page& page, const Explanation& explanation, uint64_t cycles) {
    page.separate();
    page.put_indented(wrapped(explanation.verdict, kTextWidth) + '\n', 0);
    for (const std::string& hint : explanation.hints) page.put_indented(wrapped(hint, kTextWidth) + '\n', 2);
    put_stalls(page, explanation.stalls, cycles);
    put_lines(page, "critical path", explanation.critical_path, cycles,
              [](const auto& line) { return line.what; });
    put_figures(page, explanation);
}

}  // namespace aicsim::traces
