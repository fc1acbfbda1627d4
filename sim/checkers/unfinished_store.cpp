// unfinished-store: a write to GM that is not ordered before the entry returns.
#include <fmt/core.h>

#include "sim/checkers/checker.hpp"

namespace aicsim::sim {
namespace {

using isa::Pipe;

class UnfinishedStoreChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override { return {.steps_with_accesses = true}; }

    void on_step(const models::Step& step) override {
        const Pipe pipe = step.instruction.pipe;
        if (is_awaited(pipe)) return;
        for (const isa::Access& access : step.instruction.accesses) {
            if (!access.writes() || access.region.space() != isa::Space::Gm || access.region.empty())
                continue;
            last_stores_[step.core.index][isa::index_of(pipe)] = {step.instruction, access.region,
                                                                  step.epoch};
        }
    }

    models::StepShortcut step_shortcut(const models::Step& step) override {
        const bool is_safe = is_awaited(step.instruction.pipe) || !step.instruction.reaches_gm();
        return is_safe ? nullptr : Checker::step_shortcut(step);
    }

    void on_core_end(const models::CoreView& core, const models::Clock& at_return) override {
        const auto& stores = last_stores_[core.index];
        for (size_t pipe = 0; pipe < stores.size(); ++pipe) {
            if (!at_return.covers(core.index, static_cast<Pipe>(pipe), stores[pipe].epoch)) {
                report(core, static_cast<Pipe>(pipe), stores[pipe]);
            }
        }
        last_stores_.erase(core.index);
    }

private:
    struct Store {
        Mention instruction;
        isa::Region region;
        models::Epoch epoch = 0;
    };

    // No runtime waits for the asynchronous engine.
    [[nodiscard]] bool is_awaited(Pipe pipe) const {
        return pipe == Pipe::S || (context_.runtime_drains && pipe != Pipe::Dma);
    }

    void report(const models::CoreView& core, Pipe pipe, const Store& store) {
        context_.log.add({isa::rule::kUnfinishedStore, store.instruction.site}, [&](Finding& finding) {
            const Citations& cite = context_.cite;
            finding.message = fmt::format("{} may still be writing {} when the kernel returns",
                                          Citations::instruction(store.instruction),
                                          cite.operand(store.instruction, -1, store.region));
            finding.locations = {cite.at(store.instruction, cite.access(pipe, true, store.region))};
            finding.notes = {
                fmt::format("the runtime starts the next task without waiting for {}; first on {}",
                            name(pipe), core.name)};
            if (pipe != Pipe::Dma) finding.missing_order = {pipe, Pipe::S};
            finding.fix =
                pipe == Pipe::Dma
                    ? "call Wait on the transfer's event before returning"
                    : fmt::format("before returning, set and wait for a flag from {} to S", name(pipe));
        });
    }

    PerCore<std::array<Store, isa::kPipeCount>> last_stores_;
};

const CheckerRegistration<UnfinishedStoreChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
