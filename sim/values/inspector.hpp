// Carries out an Inspection in one simulation.
#pragma once

#include "sim/analysis/painter.hpp"
#include "sim/values/nan_trap.hpp"
#include "sim/values/reordering.hpp"
#include "sim/values/tile_printer.hpp"

namespace aicsim::sim {

class Inspector : public models::CallWatcher {
public:
    // Throws std::runtime_error for what cannot be shown.
    Inspector(const Inspection& inspection, CheckContext& context, SourceMap& sources,
              models::Timeline* timeline);

    [[nodiscard]] const Experiment& experiment() const { return experiment_; }
    void finish(KernelResult& result);

    Wish on_call(const models::CoreView& core, std::string_view mnemonic, isa::SiteId site) override;
    void on_instruction(const models::CoreView& core, std::span<const abi::Operand> operands,
                        isa::Instruction& instruction) override;

private:
    const Inspection& inspection_;
    std::optional<Reordering> reordering_;
    std::optional<NanTrap> trap_;
    std::optional<TilePrinter> printer_;
    std::optional<Painter> painter_;
    Experiment experiment_;
};

}  // namespace aicsim::sim
