#include "sim/check/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "sim/check/result_cache.hpp"
#include "sim/compile/repository.hpp"
#include "sim/launch/muted_output.hpp"
#include "sim/launch/worker.hpp"

namespace aicsim::sim {
namespace {

std::vector<KernelResult> check_assignment(const Assignment& assignment, const ResultCache& cache) {
    const MutedOutput muted;
    return cache.check(assignment);
}

// What follows a deadlock cannot run, and the deadlock says so itself.
void require_coverage(KernelResult& result, int percent) {
    const auto hangs = [](const Finding& finding) {
        return finding.rule == isa::rule::kDeadlock && finding.severity == Severity::Error;
    };
    if (result.obstacle || !result.coverage.is_below(percent) || std::ranges::any_of(result.findings, hangs))
        return;
    const SourceLine& first = result.coverage.unreached.front();
    result.obstacle = Obstacle{
        fmt::format(
            "too little ran: less than {}% of the instruction sites (--min-coverage); give real inputs with "
            "--arg or in aicsim.json",
            percent),
        fmt::format("{} of {} were reached, and the first that was not is {}:{}",
                    result.coverage.reached.size(), result.coverage.sites(), first.file, first.line)};
}

}  // namespace

void check_all(const std::vector<Assignment>& assignments, int jobs, const AssignmentDone& done) {
    ResultCache cache;
    std::map<size_t, Worker> workers;
    std::map<size_t, std::vector<KernelResult>> early;  // whose turn has not come
    size_t turn = 0;
    const auto end_task = [&](size_t assignment, std::vector<KernelResult> results) {
        for (KernelResult& result : results)
            require_coverage(result,
                             assignments[assignment].settings.min_coverage.value_or(kDefaultMinCoverage));
        early[assignment] = std::move(results);
        for (; early.contains(turn); ++turn) done(turn, std::move(early.extract(turn).mapped()));
    };
    for (size_t next = 0; next < assignments.size() || !workers.empty();) {
        for (; next < assignments.size() && std::ssize(workers) < jobs; ++next) {
            const Assignment& assignment = assignments[next];
            if (auto recalled = cache.recall(assignment)) {
                end_task(next, std::move(*recalled));
                continue;
            }
            // Once here, and not again in each worker.
            if (assignments.size() > 1) list_repository_of(assignment.settings.file);
            workers.try_emplace(
                next, [&] { return check_assignment(assignment, cache); }, blank_result(assignment.settings),
                assignment.settings.limits);
        }
        if (workers.empty()) break;
        for (const size_t assignment : wait_for_news(workers)) {
            if (workers.at(assignment).receive()) continue;
            std::vector<KernelResult> results = workers.at(assignment).finish();
            workers.erase(assignment);
            end_task(assignment, std::move(results));
        }
    }
}

}  // namespace aicsim::sim
