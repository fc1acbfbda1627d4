#include "sim/source/dwarf_parameters.hpp"

#include <dwarf.h>
#include <fmt/format.h>

#include <array>
#include <bit>
#include <utility>

#include "sim/source/dwarf_entries.hpp"
#include "sim/source/symbol_names.hpp"

namespace aicsim::sim {
namespace {

using isa::Type;

constexpr size_t kMostMembers = 4096;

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

Parameter without_members(std::string name, Dwarf_Die& type) {
    if (const int tag = dwarf_tag(&type); tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type)
        return {std::move(name), Parameter::Kind::Pointer, number_type(type_of(type)), sizeof(void*)};
    if (const auto number = dwarf_tag(&type) != DW_TAG_array_type ? number_type(type) : std::nullopt)
        return {std::move(name), Parameter::Kind::Scalar, number, isa::size_of(*number)};
    Dwarf_Word bytes = 0;
    dwarf_aggregate_size(&type, &bytes);
    return {std::move(name), Parameter::Kind::Record, {}, bytes};
}

// With either of these a struct is passed by its address.
bool destroys_or_copies(Dwarf_Die& function, Dwarf_Die& record) {
    if (dwarf_hasattr(&function, DW_AT_artificial) != 0) return false;
    const std::string_view name = name_of(record).substr(0, name_of(record).find('<'));
    std::vector<Dwarf_Die> parameters = children_of(function);
    std::optional<Dwarf_Die> source = parameters.size() == 2 ? type_of(parameters[1]) : std::nullopt;
    if (source) source = type_of(*source);
    return name_of(function).starts_with('~') ||
           (name_of(function) == name && source && name_of(*source) == name_of(record));
}

// Each gives false for what Parameter::members cannot describe.
bool add_members(Dwarf_Die& type, const std::string& name, size_t offset, std::vector<Parameter>& members);

bool add_elements(Dwarf_Die& array, const std::string& name, size_t offset, std::vector<Parameter>& members) {
    std::optional<Dwarf_Die> element = type_of(array);
    if (!element) return false;
    std::vector<std::string> names{name};
    for (Dwarf_Die& axis : children_of(array)) {
        const uint64_t count = attribute_of(axis, DW_AT_count)
                                   .value_or(attribute_of(axis, DW_AT_upper_bound).value_or(UINT64_MAX) + 1);
        if (count > kMostMembers || count * names.size() > kMostMembers) return false;
        for (const std::string& outer : std::exchange(names, {})) {
            for (uint64_t i = 0; i < count; ++i) names.push_back(fmt::format("{}[{}]", outer, i));
        }
    }
    const size_t pitch = without_members("", *element).bytes;
    for (size_t i = 0; i < names.size(); ++i) {
        if (!add_members(*element, names[i], offset + i * pitch, members)) return false;
    }
    return true;
}

bool add_fields(Dwarf_Die& record, const std::string& name, size_t offset, std::vector<Parameter>& members) {
    for (Dwarf_Die& child : children_of(record)) {
        const int tag = dwarf_tag(&child);
        if (tag == DW_TAG_subprogram && destroys_or_copies(child, record)) return false;
        if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || dwarf_hasattr(&child, DW_AT_external) != 0)
            continue;
        std::optional<Dwarf_Die> type = type_of(child);
        const auto place = attribute_of(child, DW_AT_data_member_location);
        const bool is_plain = dwarf_hasattr(&child, DW_AT_bit_size) == 0 &&
                              dwarf_hasattr(&child, DW_AT_artificial) == 0 &&
                              attribute_of(child, DW_AT_alignment).value_or(1) <= sizeof(uint64_t);
        const std::string whole = name_of(child).empty() ? name : fmt::format("{}.{}", name, name_of(child));
        if (!type || !place || !is_plain || !add_members(*type, whole, offset + *place, members))
            return false;
    }
    return true;
}

bool add_members(Dwarf_Die& type, const std::string& name, size_t offset, std::vector<Parameter>& members) {
    if (Parameter member = without_members(name, type); member.kind != Parameter::Kind::Record) {
        member.offset = offset;
        members.push_back(std::move(member));
        return members.size() <= kMostMembers;
    }
    const int tag = dwarf_tag(&type);
    if (tag == DW_TAG_array_type) return add_elements(type, name, offset, members);
    return (tag == DW_TAG_structure_type || tag == DW_TAG_class_type) &&
           dwarf_hasattr(&type, DW_AT_declaration) == 0 &&
           attribute_of(type, DW_AT_alignment).value_or(1) <= sizeof(uint64_t) &&
           add_fields(type, name, offset, members);
}

Parameter parameter_of(Dwarf_Die& die) {
    std::optional<Dwarf_Die> type = type_of(die);
    if (!type) return {.name = std::string(name_of(die)), .kind = Parameter::Kind::Record};
    Parameter parameter = without_members(std::string(name_of(die)), *type);
    if (parameter.kind == Parameter::Kind::Record && !add_members(*type, "", 0, parameter.members))
        parameter.members.clear();
    return parameter;
}

}  // namespace

std::vector<Parameter> read_members_behind(Dwarf_Die& function) {
    std::vector<Parameter> members;
    for (Dwarf_Die& child : children_of(function)) {
        if (dwarf_tag(&child) != DW_TAG_formal_parameter) continue;
        std::optional<Dwarf_Die> type = type_of(child);
        if (type && (type = type_of(*type))) add_fields(*type, "", 0, members);
        break;
    }
    return members;
}

std::vector<Parameter> read_parameters(Dwarf_Die& function) {
    std::vector<Parameter> parameters;
    for (Dwarf_Die& child : children_of(function)) {
        if (dwarf_tag(&child) == DW_TAG_formal_parameter) parameters.push_back(parameter_of(child));
        if (dwarf_tag(&child) != DW_TAG_GNU_formal_parameter_pack) continue;
        for (Parameter& parameter : read_parameters(child)) parameters.push_back(std::move(parameter));
    }
    return parameters;
}

}  // namespace aicsim::sim
