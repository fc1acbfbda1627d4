#include "sim/launch/operator_slots.hpp"

#include <algorithm>

#include "sim/launch/inputs.hpp"
#include "sim/launch/operator_case.hpp"
#include "sim/source/debug_info.hpp"

namespace aicsim::sim {
namespace {

// Of the largest struct as which the entry reads its tiling.
std::vector<Parameter> fields_of_tiling(const Entry& entry) {
    const auto address = reinterpret_cast<uintptr_t>(entry.address);
    const LoadedKernel& kernel = *kernel_at(address);
    std::vector<Parameter> fields;
    for (const Function* function :
         kernel.file->reachable_from(*kernel.file->function_at(address - kernel.base))) {
        if (!function->symbol.starts_with("_ZN6aicsim8ascend_c9as_tiling")) continue;
        std::vector<Parameter> members = kernel.debug->members_behind(*function);
        if (members.size() > fields.size()) fields = std::move(members);
    }
    std::erase_if(fields, [](const Parameter& field) { return field.kind != Parameter::Kind::Scalar; });
    return fields;
}

}  // namespace

void describe_operator_slots(const OperatorCase& operator_case, const CoreEntries& entries,
                             Signature& signature) {
    const size_t count = entries.all().front()->parameters.size();
    if (count == 0 || signature.slots[count - 1].kind != Slot::Kind::Buffer) return;
    for (size_t i = 0; i + 2 < count && i < operator_case.element_types.size(); ++i) {
        if (signature.slots[i].kind == Slot::Kind::Buffer && !signature.slots[i].type)
            signature.slots[i].type = operator_case.element_types[i];
    }
    Slot& tiling = signature.slots[count - 1];
    tiling.fields = fields_of_tiling(*entries.all().back());
    tiling.contents = operator_case.tiling;
}

void doubt_invented_tiling(const Kernel& kernel, KernelResult& result) {
    const Settings& settings = kernel.file.settings;
    if (!settings.operator_case || settings.operator_case->tiling) return;
    const size_t slot = kernel.entries.all().front()->parameters.size() - 1;
    const Slot& tiling = kernel.signature.slots.at(slot);
    const Inputs given = Inputs::parse(kernel.signature, settings.args);
    const auto is_given = [&](const Parameter& field) {
        return given.find({slot, InputKey::Field::Member, field.offset, *field.type}) != nullptr;
    };
    if (given.files.contains(slot) || std::ranges::all_of(tiling.fields, is_given)) return;
    for (Finding& finding : result.findings) {
        if (finding.severity != Severity::Error) continue;
        finding.severity = Severity::Warning;
        finding.edits.clear();
        finding.doubtful_args = {tiling.name};
        finding.notes.push_back(
            "the tiling is invented, and the host may never make such a one; give shapes that the tiling "
            "function takes, or every field, as in --arg " +
            tiling.name + tiling.fields.front().name + "=N");
    }
}

}  // namespace aicsim::sim
