// task-race, as a warning: a volatile or flushed read passes for a poll, and so gets an order that no
// dependency gives. If it never looks again, it may be a plain read of another task's data.
#include <fmt/format.h>

#include "sim/checkers/checker.hpp"

namespace aicsim::sim {
namespace {

class SingleLookChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override {
        using enum models::Interest::Accesses;
        return {.accesses = context_.workload != nullptr ? ToGm : None};
    }

    void on_step(const models::Step& step) override {
        const isa::Access& access = step.instruction.accesses.front();
        const isa::SiteId site = step.instruction.site;
        if (access.kind != isa::Access::Kind::Poll || !access.cached || loops_.contains(site)) return;
        if (!looks_[step.core.actor].emplace(site, access.region.begin()).second) {
            loops_.insert(site);
            return context_.log.withdraw(key_of(site));
        }
        for (const models::SignalPtr& signal : step.awaited) {
            const models::TaskId writer = context_.system->task_of(signal->actor);
            if (writer != step.core.task && context_.system->task(writer).device == step.core.device &&
                !context_.workload->depends_on(step.core.task, writer))
                report(step, writer);
        }
    }

    void on_core_end(const models::CoreView& core, const models::Clock& /*at_return*/) override {
        looks_.erase(core.actor);
    }

private:
    static FindingLog::Key key_of(isa::SiteId site) { return {isa::rule::kTaskRace, site}; }

    void report(const models::Step& step, models::TaskId writer) {
        context_.log.add(key_of(step.instruction.site), [&](Finding& finding) {
            const Workload& workload = *context_.workload;
            finding.severity = Severity::Warning;
            finding.message = fmt::format("{} reads what {} writes, and does not depend on it",
                                          workload.title_of(step.core.task), workload.title_of(writer));
            finding.locations = {
                context_.cite.at(step.instruction, "taken for a poll, but it looked only once")};
            finding.notes = {"that is right only if this line is in a loop that waits for the value"};
            finding.fix = "otherwise give this task the writer's task_id() with set_dependencies or add_dep";
            finding.earlier_task_id = writer;
        });
    }

    PerActor<std::set<std::pair<isa::SiteId, uint64_t>>> looks_;
    std::set<isa::SiteId> loops_;
};

const CheckerRegistration<SingleLookChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
