#include "sim/launch/operator_slots.hpp"

#include <algorithm>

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

}  // namespace aicsim::sim
