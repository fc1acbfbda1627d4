#include "sim/check/operator_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/check/merging.hpp"
#include "sim/explore/run_command.hpp"
#include "sim/launch/operator_case.hpp"

namespace aicsim::sim {
namespace {

// With its tiling fixed, only the data of a case is left to explore.
constexpr int kLaunchesOfACase = 16;
// A larger case is left out if it would run more instructions than this, going by the first.
constexpr double kMostInstructions = 4e6;

void warn_of_unchecked_keys(const Settings& settings, KernelResult& result) {
    std::vector<uint64_t> keys = settings.operator_case->written_keys;
    std::erase_if(keys, [&](uint64_t key) {
        return std::ranges::count(result.ascend_c->cases, key, &AscendCBuild::Case::tiling_key) > 0;
    });
    if (keys.empty()) return;
    result.findings.push_back(
        {.rule = std::string(isa::rule::kUncheckedEntry),
         .severity = Severity::Warning,
         .message = fmt::format("no case has {} {}, so that code is not checked",
                                keys.size() == 1 ? "tiling key" : "the tiling keys", fmt::join(keys, ", ")),
         .locations = {{{settings.file, 1}}},
         .fix = fmt::format(
             "give shapes and types that lead there, or let aicsim look for them with --arg tiling_key={}",
             keys.front())});
}

}  // namespace

size_t most_cases(const Settings& settings) {
    return std::max(settings.launches() / kLaunchesOfACase, 1);
}

KernelResult check_operator(const std::vector<Settings>& cases,
                            const std::function<std::vector<KernelResult>(const Settings&)>& check) {
    std::optional<KernelResult> whole;
    for (Settings settings : cases) {
        const OperatorCase& one = *settings.operator_case;
        const double growth =
            static_cast<double>(one.elements) /
            static_cast<double>(std::max<uint64_t>(cases.front().operator_case->elements, 1));
        if (whole && growth > 1 && growth * static_cast<double>(whole->instructions) > kMostInstructions)
            continue;
        if (one.tiling) settings.budget = std::min(settings.launches(), kLaunchesOfACase);
        for (KernelResult& result : check(settings)) {
            result.entry = result.entry.substr(0, result.entry.find('<'));
            if (result.obstacle && !result.ascend_c && !one.tiling)
                result.obstacle->detail += "\nthe tiling is " + one.origin;
            if (result.obstacle && whole)
                result.obstacle->detail += (result.obstacle->detail.empty() ? "" : "\n") +
                                           ("in the case of: " + shortest_run_command(settings, {}, {}));
            if (!whole) {
                whole = std::move(result);
                continue;
            }
            add_ground(*whole, result);
            add_findings(*whole, std::move(result.findings));
            if (!whole->obstacle) whole->obstacle = result.obstacle;
            if (whole->ascend_c && result.ascend_c)
                whole->ascend_c->cases.push_back(result.ascend_c->cases.front());
        }
        // What stops the first case stops the others.
        if (whole->obstacle) break;
    }
    if (whole->ascend_c && !whole->obstacle) warn_of_unchecked_keys(cases.front(), *whole);
    std::ranges::stable_sort(whole->findings, {}, &Finding::severity);
    return std::move(*whole);
}

}  // namespace aicsim::sim
