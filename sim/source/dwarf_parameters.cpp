#include "sim/source/dwarf_parameters.hpp"

#include <dwarf.h>

#include <array>
#include <bit>

#include "sim/source/symbol_names.hpp"

namespace aicsim::sim {
namespace {

using isa::Type;

std::string_view name_of(Dwarf_Die& die) {
    const char* name = dwarf_diename(&die);
    return name != nullptr ? name : "";
}

// Without typedefs and qualifiers. Empty for void.
std::optional<Dwarf_Die> type_of(Dwarf_Die& die) {
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    if (dwarf_formref_die(dwarf_attr_integrate(&die, DW_AT_type, &attribute), &type) == nullptr ||
        dwarf_peel_type(&type, &type) != 0) {
        return std::nullopt;
    }
    return type;
}

std::optional<Type> base_type(Dwarf_Die& type) {
    constexpr std::array kSigned{Type::I8, Type::I16, Type::I32, Type::I64};
    constexpr std::array kUnsigned{Type::U8, Type::U16, Type::U32, Type::U64};
    Dwarf_Attribute attribute;
    Dwarf_Word encoding = 0;
    dwarf_formudata(dwarf_attr(&type, DW_AT_encoding, &attribute), &encoding);
    const auto width = static_cast<size_t>(std::countr_zero(static_cast<unsigned>(dwarf_bytesize(&type))));
    if (width >= kSigned.size()) return std::nullopt;
    if (encoding == DW_ATE_boolean) return Type::Bool;
    if (encoding == DW_ATE_float)
        return width < 2 ? std::nullopt : std::optional(width == 2 ? Type::F32 : Type::F64);
    return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? kSigned[width] : kUnsigned[width];
}

std::optional<Type> number_type(std::optional<Dwarf_Die> type) {
    if (!type) return std::nullopt;
    const int tag = dwarf_tag(&*type);
    if (tag == DW_TAG_enumeration_type || tag == DW_TAG_array_type) return number_type(type_of(*type));
    if (tag == DW_TAG_base_type) return base_type(*type);
    return number_class(name_of(*type));
}

Parameter parameter_of(Dwarf_Die& die) {
    Parameter parameter{.name = std::string(name_of(die)), .kind = Parameter::Kind::Record};
    std::optional<Dwarf_Die> type = type_of(die);
    if (!type) return parameter;
    if (const int tag = dwarf_tag(&*type); tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type) {
        return {parameter.name, Parameter::Kind::Pointer, number_type(type_of(*type)), sizeof(void*)};
    }
    parameter.type = number_type(type);
    if (parameter.type) parameter.kind = Parameter::Kind::Scalar;
    parameter.bytes = parameter.type ? isa::size_of(*parameter.type) : std::max(dwarf_bytesize(&*type), 0);
    return parameter;
}

}  // namespace

std::vector<Parameter> read_parameters(Dwarf_Die& function) {
    std::vector<Parameter> parameters;
    Dwarf_Die child;
    for (int end = dwarf_child(&function, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) == DW_TAG_formal_parameter) parameters.push_back(parameter_of(child));
        if (dwarf_tag(&child) != DW_TAG_GNU_formal_parameter_pack) continue;
        for (Parameter& parameter : read_parameters(child)) parameters.push_back(std::move(parameter));
    }
    return parameters;
}

}  // namespace aicsim::sim
