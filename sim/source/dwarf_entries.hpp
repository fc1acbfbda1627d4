// Reading the entries of DWARF.
#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <optional>
#include <string_view>
#include <vector>

namespace aicsim::sim {

inline std::string_view name_of(Dwarf_Die& die) {
    const char* name = dwarf_diename(&die);
    return name != nullptr ? name : "";
}

// Without typedefs and qualifiers. Empty for void.
inline std::optional<Dwarf_Die> type_of(Dwarf_Die& die) {
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    if (dwarf_formref_die(dwarf_attr_integrate(&die, DW_AT_type, &attribute), &type) == nullptr ||
        dwarf_peel_type(&type, &type) != 0) {
        return std::nullopt;
    }
    return type;
}

inline std::vector<Dwarf_Die> children_of(Dwarf_Die& parent) {
    std::vector<Dwarf_Die> children;
    Dwarf_Die child;
    for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child))
        children.push_back(child);
    return children;
}

inline std::optional<Dwarf_Word> attribute_of(Dwarf_Die& die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    return dwarf_formudata(dwarf_attr(&die, name, &attribute), &number) == 0 ? std::optional(number)
                                                                             : std::nullopt;
}

}  // namespace aicsim::sim
