#include "sim/check/batch.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <system_error>

#include "sim/check/result_cache.hpp"
#include "sim/compile/repository.hpp"
#include "sim/launch/muted_output.hpp"
#include "sim/launch/worker.hpp"

namespace aicsim::sim {
namespace {

std::vector<KernelResult> check_task(const Task& task, const ResultCache& cache) {
    const MutedOutput muted;
    return cache.check(task);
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

std::vector<size_t> wait_for_news(const std::map<size_t, Worker>& workers) {
    std::vector<pollfd> pipes;
    pipes.reserve(workers.size());
    for (const auto& [task, worker] : workers) pipes.push_back({worker.descriptor(), POLLIN, 0});
    if (poll(pipes.data(), pipes.size(), -1) < 0 && errno != EINTR) {
        throw std::system_error(errno, std::generic_category(), "cannot wait for the workers");
    }
    std::vector<size_t> ready;
    auto pipe = pipes.begin();
    for (const auto& [task, worker] : workers) {
        if ((pipe++)->revents != 0) ready.push_back(task);
    }
    return ready;
}

}  // namespace

void check_all(const std::vector<Task>& tasks, int jobs, const TaskDone& done) {
    ResultCache cache;
    std::map<size_t, Worker> workers;
    std::map<size_t, std::vector<KernelResult>> early;  // whose turn has not come
    size_t turn = 0;
    const auto end_task = [&](size_t task, std::vector<KernelResult> results) {
        for (KernelResult& result : results)
            require_coverage(result, tasks[task].settings.min_coverage.value_or(kDefaultMinCoverage));
        early[task] = std::move(results);
        for (; early.contains(turn); ++turn) done(turn, std::move(early.extract(turn).mapped()));
    };
    for (size_t next = 0; next < tasks.size() || !workers.empty();) {
        for (; next < tasks.size() && std::ssize(workers) < jobs; ++next) {
            const Task& task = tasks[next];
            if (auto recalled = cache.recall(task)) {
                end_task(next, std::move(*recalled));
                continue;
            }
            // Once here, and not again in each worker.
            if (tasks.size() > 1) list_repository_of(task.settings.file);
            workers.try_emplace(
                next, [&] { return check_task(task, cache); }, blank_result(task.settings),
                task.settings.limits);
        }
        if (workers.empty()) break;
        for (const size_t task : wait_for_news(workers)) {
            if (workers.at(task).receive()) continue;
            std::vector<KernelResult> results = workers.at(task).finish();
            workers.erase(task);
            end_task(task, std::move(results));
        }
    }
}

}  // namespace aicsim::sim
