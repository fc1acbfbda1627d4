#include "sim/values/inspector.hpp"

namespace aicsim::sim {

Inspector::Inspector(const Inspection& inspection, CheckContext& context, SourceMap& sources,
                     models::Timeline* timeline)
    : inspection_(inspection), experiment_{.timeline = timeline} {
    if (!inspection.schedule.empty()) {
        experiment_.policy = &reordering_.emplace(inspection.schedule, sources);
        experiment_.listeners = {&*reordering_};
    }
    if (inspection.traps_nan) trap_.emplace(context);
    if (!inspection.shown_lines.empty()) printer_.emplace(inspection, context.target, sources);
    if (trap_ || printer_) experiment_.watcher = this;
    if (inspection.slices_drawn > 0) {
        experiment_.timeline = &painter_.emplace(inspection.slices_drawn, context.target, sources, timeline);
        experiment_.observers = {&*painter_};
    }
}

void Inspector::finish(KernelResult& result) {
    result.schedule = inspection_.schedule;
    if (trap_) trap_->finish();
    if (printer_) printer_->finish();
    if (painter_ && result.timing) result.picture = painter_->picture();
}

models::CallWatcher::Wish Inspector::on_call(const models::CoreView& core, std::string_view mnemonic,
                                             isa::SiteId site) {
    if (trap_ && trap_->on_call(core, mnemonic, site) == Wish::Watch) return Wish::Watch;
    return printer_ ? printer_->on_call(core, mnemonic, site) : Wish::Ignore;
}

void Inspector::on_instruction(const models::CoreView& core, std::span<const abi::Operand> operands,
                               isa::Instruction& instruction) {
    if (trap_) trap_->on_instruction(core, operands, instruction);
    if (printer_) printer_->on_instruction(core, operands, instruction);
}

}  // namespace aicsim::sim
