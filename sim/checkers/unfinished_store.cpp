// unfinished-store: a write to GM that is not ordered before the entry returns.
#include <fmt/format.h>

#include "sim/checkers/checker.hpp"

namespace aicsim::sim {
namespace {

using isa::Pipe;

class UnfinishedStoreChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override {
        return {.accesses = models::Interest::Accesses::WritesToGm};
    }

    void on_step(const models::Step& step) override {
        const Pipe pipe = step.instruction.pipe;
        if (is_awaited(step.core, pipe)) return;
        for (const isa::Access& access : step.instruction.accesses) {
            if (!access.writes() || access.region.space() != isa::Space::Gm || access.region.empty())
                continue;
            last_stores_[step.core.actor][isa::index_of(pipe)] = {step.instruction, access.region,
                                                                  step.epoch};
        }
    }

    void on_core_end(const models::CoreView& core, const models::Clock& at_return) override {
        const auto& stores = last_stores_[core.actor];
        for (size_t pipe = 0; pipe < stores.size(); ++pipe) {
            if (!at_return.covers(core.actor, static_cast<Pipe>(pipe), stores[pipe].epoch)) {
                report(core, static_cast<Pipe>(pipe), stores[pipe]);
            }
        }
        last_stores_.erase(core.actor);
    }

private:
    struct Store {
        Mention instruction;
        isa::Region region;
        models::Epoch epoch = 0;
    };

    // No runtime waits for the asynchronous engine.
    static bool is_awaited(const models::CoreView& core, Pipe pipe) {
        return pipe == Pipe::S || (core.is_drained && pipe != Pipe::Dma);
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

    PerActor<std::array<Store, isa::kPipeCount>> last_stores_;
};

const CheckerRegistration<UnfinishedStoreChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
