// deadlock: cross-core flags in a launch that cannot deliver them. The run goes on as if it could.
#include <fmt/core.h>

#include "models/execution/cross_core.hpp"
#include "sim/checkers/checker.hpp"

namespace aicsim::sim {
namespace {

using isa::Opcode;

class SchedulerChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override { return {.issues = {Opcode::CrossCoreSet}}; }

    void on_issue(const models::CoreView& core, const isa::Instruction& set) override {
        const models::Task& task = context_.task_of(core);
        const bool is_cube = core.launch == isa::LaunchKind::Cube;
        const bool meets_own_kind = set.mode == models::kAllOfAKind;
        const int places = context_.target.places(core.launch);
        if (task.build.is_declared_without_scheduler) {
            report(set, [&](Finding& finding) {
                finding.message +=
                    fmt::format("a launch that is declared for {} cores alone has no cross-core scheduler",
                                name(core.kind));
                finding.fix = is_cube ? "declare it `__mix__(1, 0)` or KERNEL_TYPE_MIX_AIC_1_0"
                                      : "declare it `__mix__(0, 1)` or KERNEL_TYPE_MIX_AIV_1_0";
            });
        } else if (meets_own_kind && is_cube && task.build.is_for_one_kind_of_core &&
                   !core.target().cube_build_has_scheduler) {
            report(set, [&](Finding& finding) {
                finding.message += fmt::format(
                    "on {} a build for cube cores alone has no cross-core scheduler", name(core.arch));
                finding.fix =
                    "build it as a mixed kernel whose vector half is empty, or use the soft SYNCALL";
            });
        } else if (meets_own_kind && task.meets_all_cores && core.blocks < places) {
            report(set, [&](Finding& finding) { describe_short_task(task, places, finding); });
        }
    }

private:
    static void describe_short_task(const models::Task& task, int places, Finding& finding) {
        finding.message += fmt::format(
            "under simpler it waits for all the chip's cores, and the task has {} of the {} blocks that "
            "fill them",
            task.blocks, places);
        finding.fix = fmt::format("submit {} blocks, or use the soft SYNCALL, which counts in GM", places);
        if (!task.has_invented_blocks) return;
        finding.severity = Severity::Note;
        finding.message = fmt::format(
            "under simpler this barrier opens only in a task of {} blocks, which fill the chip", places);
    }

    template <class Describe>
    void report(const isa::Instruction& set, Describe describe) {
        context_.log.add({isa::rule::kDeadlock, set.site, 0, 2}, [&](Finding& finding) {
            finding.message = fmt::format("the signal of {} never arrives: ", Citations::instruction(set));
            finding.locations = {context_.cite.at(set, fmt::format("sets cross-core flag {}", set.id))};
            describe(finding);
        });
    }
};

const CheckerRegistration<SchedulerChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
