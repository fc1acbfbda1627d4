#include "sim/checkers/task_findings.hpp"

#include <fmt/format.h>

namespace aicsim::sim {
namespace {

constexpr size_t kMostCitedWaits = 8;

void cite_submission(const CheckContext& context, models::TaskId task, Finding& finding) {
    const isa::SiteId site = context.workload->submitted_at(task);
    if (site == 0) return;
    finding.locations.push_back(
        context.cite.at({site, {}}, fmt::format("submits task {}", context.workload->label_of(task).number)));
}

}  // namespace

void name_task(const CheckContext& context, Finding& finding) {
    if (!finding.task_id) finding.task_id = context.system->current_task();
    if (!finding.task_id) return;
    finding.task = context.workload->label_of(*finding.task_id);
    cite_submission(context, *finding.task_id, finding);
    if (finding.earlier_task_id) cite_submission(context, *finding.earlier_task_id, finding);
    context.workload->review(finding);
}

void name_task(const CheckContext& context, models::TaskId task, Obstacle& obstacle) {
    obstacle.task = context.workload->label_of(task);
    const isa::SiteId site = context.workload->submitted_at(task);
    if (site != 0 && !obstacle.location) obstacle.location = context.cite.at({site, {}}, "");
}

void report_unanswered_waits(const models::Outcome& outcome, CheckContext& context) {
    const Workload& workload = *context.workload;
    context.log.add({isa::rule::kDeadlock, outcome.site, 0, 3}, [&](Finding& finding) {
        finding.task_id = outcome.task;
        finding.message = fmt::format("{} waits for ever for a value in GM: no task that can run writes it",
                                      workload.title_of(*outcome.task));
        for (const auto& [task, site] : outcome.unanswered) {
            const Mention wait = site != 0 ? Mention(site, outcome.mnemonic_at(site))
                                           : Mention(workload.submitted_at(task), {});
            const Location location = context.cite.at(
                wait, workload.title_of(task) + (site != 0 ? " waits here" : " never completes"));
            if (finding.locations.size() < kMostCitedWaits &&
                std::ranges::count(finding.locations, location) == 0)
                finding.locations.push_back(location);
        }
        finding.depends_on_data = true;
        finding.fix =
            "make the notifications add up to what is waited for, and let no task that notifies depend on "
            "one "
            "that waits for it";
    });
}

}  // namespace aicsim::sim
