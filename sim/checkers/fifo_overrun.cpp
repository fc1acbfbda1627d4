// A note on a5 pushes that only their credit holds back. The simulated TPipe makes them wait for it, but
// pto-isa 3186c381 starts the producer with spare credits, so on a device they may not.
#include <fmt/format.h>

#include "isa/sharing/fifo_notice.hpp"
#include "sim/checkers/checker.hpp"

namespace aicsim::sim {
namespace {

class FifoOverrunChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override {
        return {.all_steps = isa::architecture_of(context_.target.arch).pipes_open_with_credits};
    }

    void on_notice(const models::CoreView& core, isa::SiteId site, std::string_view /*mnemonic*/,
                   const isa::Notice& notice) override {
        const auto* event = dynamic_cast<const isa::FifoNotice*>(&notice);
        if (event == nullptr || event->step != isa::FifoNotice::Step::Open ||
            !core.target().pipes_open_with_credits)
            return;
        declarations_.insert(site);
        if (event->produces) known_.try_emplace(core.actor);
    }

    void on_step(const models::Step& step) override {
        const isa::Instruction& wait = step.instruction;
        if (!can_push(wait.pipe)) return;
        const auto known = known_.find(step.core.actor);
        if (known == known_.end()) return;
        if (wait.opcode == isa::Opcode::IntraBlockWait &&
            (wait.mnemonic == "TPUSH" || wait.mnemonic == "TALLOC")) {
            const models::Signal& credit = *step.awaited.front();
            const models::Epoch freed = credit.clock.of(credit.actor).at(isa::index_of(credit.pipe));
            if (!declarations_.contains(credit.site) &&
                !known->second.covers(credit.actor, credit.pipe, freed))
                report(wait);
        }
        known->second = step.start;
    }

    void on_core_gone(const models::CoreView& core) override { known_.erase(core.actor); }

private:
    static bool can_push(isa::Pipe pipe) { return pipe == isa::Pipe::Fix || pipe == isa::Pipe::Mte3; }

    void report(const isa::Instruction& wait) {
        context_.log.add({isa::rule::kFifoProtocol, wait.site, 0, -1}, [&](Finding& finding) {
            finding.severity = Severity::Note;
            finding.message = context_.cite.with_operands(
                wait, "the ring of $0 wraps, which not every pto-isa guards on a5");
            finding.locations = {context_.cite.at(wait, "reuses a slot on the strength of a credit")};
            finding.notes = {
                "at revision 3186c381 the producer starts with spare credits and can overwrite a slot that "
                "is "
                "still in use; aicsim does not spend them"};
            finding.fix =
                "check the revision that you build with, or keep the producer within SlotNum tiles by other "
                "means";
        });
    }

    std::set<isa::SiteId> declarations_;
    std::map<isa::ActorId, models::Clock> known_;  // to the pushing pipe of each core that produces
};

const CheckerRegistration<FifoOverrunChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
