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

const Slot* invented_struct_of_operator(const Kernel& kernel) {
    const Settings& settings = kernel.file.settings;
    const size_t count = kernel.entries.all().front()->parameters.size();
    if (settings.operator_case->tiling || count == 0) return nullptr;
    const Slot& tiling = kernel.signature.slots.at(count - 1);
    const Inputs given = Inputs::parse(kernel.signature, settings.args);
    const auto is_given = [&](const Parameter& field) {
        return given.find({count - 1, InputKey::Field::Member, field.offset, *field.type}) != nullptr;
    };
    return given.files.contains(count - 1) || std::ranges::all_of(tiling.fields, is_given) ? nullptr
                                                                                           : &tiling;
}

// A direct launch passes it by value, or in a buffer that has the customary name.
const Slot* invented_struct_of_launch(const Kernel& kernel) {
    const auto tiling = std::ranges::find_if(kernel.signature.slots, [&](const Slot& slot) {
        const bool is_struct =
            slot.kind == Slot::Kind::Record ||
            (slot.kind == Slot::Kind::Buffer && slot.name.find("iling") != std::string::npos);
        return is_struct && std::ranges::none_of(kernel.file.settings.args, [&](const auto& argument) {
                   return argument.first.starts_with(slot.name);
               });
    });
    return tiling != kernel.signature.slots.end() ? &*tiling : nullptr;
}

bool lies_in_gm(const Finding& finding) {
    return finding.rule == isa::rule::kCrossCoreRace || finding.rule == isa::rule::kStaleCache ||
           (finding.rule == isa::rule::kOutOfBounds && finding.locations.size() == 1);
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
    if (!result.ascend_c) return;
    const OperatorCase* one = kernel.file.settings.operator_case.get();
    const Slot* tiling =
        one != nullptr ? invented_struct_of_operator(kernel) : invented_struct_of_launch(kernel);
    const auto doubt = [](Finding& finding, const std::string& name, std::string why) {
        finding.severity = Severity::Warning;
        finding.edits.clear();
        finding.doubtful_args = {name};
        finding.notes.push_back(std::move(why));
    };
    for (Finding& finding : result.findings) {
        if (finding.severity != Severity::Error) continue;
        if (tiling != nullptr) {
            doubt(finding, tiling->name,
                  "the tiling is invented, and the host may never make such a one; " +
                      (one != nullptr
                           ? "give shapes that the tiling function takes, or every field, as in --arg " +
                                 tiling->name + tiling->fields.front().name + "=N"
                           : "give `" + tiling->name + "` with --arg, or run the host program with aicsim"));
        } else if (one != nullptr && !one->invented_shape.empty() &&
                   kernel.entries.kind() != isa::LaunchKind::Vector && lies_in_gm(finding)) {
            doubt(finding, one->invented_shape + ".shape",
                  "the shapes are invented, and those of a matrix product must fit each other; give them, as "
                  "in --arg " +
                      one->invented_shape + ".shape=M,K");
        } else if (one != nullptr && !one->invented_addresses.empty() && lies_in_gm(finding)) {
            doubt(
                finding, one->invented_addresses,
                "`" + one->invented_addresses +
                    "` is invented, and may lead to addresses that no real call has; give it as a .npy file");
        }
    }
}

}  // namespace aicsim::sim
