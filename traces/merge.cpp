#include "traces/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace aicsim::traces {
namespace {

// Reports of several checks may be joined at once, so a shard is known by its kernels as well as its number.
void reject_repeats(const std::vector<sim::Report>& reports) {
    std::set<std::tuple<int, int, std::string, std::string, std::string>> seen;
    for (const sim::Report& report : reports) {
        if (!report.shard || report.kernels.empty()) continue;
        const sim::KernelResult& first = report.kernels.front();
        const auto [index, count] = *report.shard;
        if (!seen.emplace(index, count, first.file, first.entry, first.arch).second) {
            throw std::runtime_error(fmt::format("the report of shard {}/{} is given twice", index, count));
        }
    }
}

void add_missing_shards(sim::Report& merged, const std::vector<sim::Report>& reports) {
    std::map<int, std::set<int>> indices_by_count;
    for (const sim::Report& report : reports) {
        if (report.shard) indices_by_count[report.shard->count].insert(report.shard->index);
    }
    for (const auto& [count, indices] : indices_by_count) {
        int missing = 1;
        while (indices.contains(missing)) ++missing;
        if (missing > count) continue;
        merged.kernels.push_back(
            {.file = fmt::format("shard {}/{}", missing, count),
             .obstacle = sim::Obstacle{.reason = "the report of a shard is missing",
                                       .detail = fmt::format("{} of {} were given", indices.size(), count)}});
    }
}

}  // namespace

void sort_kernels(std::span<sim::KernelResult> kernels) {
    std::ranges::stable_sort(kernels, {}, [](const sim::KernelResult& kernel) {
        return std::tie(kernel.file, kernel.entry, kernel.arch);
    });
}

sim::Report merge(std::vector<sim::Report> reports) {
    reject_repeats(reports);
    sim::Report merged;
    for (sim::Report& report : reports) std::ranges::move(report.kernels, std::back_inserter(merged.kernels));
    add_missing_shards(merged, reports);
    return merged;
}

}  // namespace aicsim::traces
