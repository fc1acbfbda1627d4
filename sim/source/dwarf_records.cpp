#include "sim/source/dwarf_records.hpp"

#include <algorithm>
#include <set>

#include "sim/source/dwarf_entries.hpp"

namespace aicsim::sim {
namespace {

bool is_record(Dwarf_Die& type) {
    return dwarf_tag(&type) == DW_TAG_structure_type || dwarf_tag(&type) == DW_TAG_class_type;
}

size_t bytes_of(Dwarf_Die& type) {
    Dwarf_Word bytes = 0;
    dwarf_aggregate_size(&type, &bytes);
    return bytes;
}

void add_members_of(Dwarf_Die& record, const std::string& prefix, size_t offset, RecordLayout& layout) {
    for (Dwarf_Die& child : children_of(record)) {
        if (dwarf_tag(&child) != DW_TAG_member && dwarf_tag(&child) != DW_TAG_inheritance) continue;
        std::optional<Dwarf_Die> type = type_of(child);
        const auto place = attribute_of(child, DW_AT_data_member_location);
        if (!type || !place) continue;
        const std::string name = prefix + std::string(name_of(child));
        if (is_record(*type)) {
            add_members_of(*type, name_of(child).empty() ? prefix : name + '.', offset + *place, layout);
            continue;
        }
        std::optional<Dwarf_Die> element = dwarf_tag(&*type) == DW_TAG_array_type ? type_of(*type) : type;
        const size_t each = element ? bytes_of(*element) : 0;
        if (each > 0) layout.members.push_back({name, offset + *place, each, bytes_of(*type) / each});
    }
}

// Records, by how much says that the kernel reads one.
struct Candidates {
    std::set<Dwarf_Off> of_variables, pointed_to, defined;
};

void collect_candidates(Dwarf_Die& scope, Candidates& found) {
    for (Dwarf_Die& child : children_of(scope)) {
        const int tag = dwarf_tag(&child);
        if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_namespace)
            collect_candidates(child, found);
        // g++ describes no pointer that only a cast names.
        if (is_record(child)) found.defined.insert(dwarf_dieoffset(&child));
        std::optional<Dwarf_Die> type = tag == DW_TAG_variable ? type_of(child) : child;
        if (!type || (dwarf_tag(&*type) != DW_TAG_pointer_type && dwarf_tag(&*type) != DW_TAG_reference_type))
            continue;
        if (type = type_of(*type); type && is_record(*type))
            (tag == DW_TAG_variable ? found.of_variables : found.pointed_to).insert(dwarf_dieoffset(&*type));
    }
}

}  // namespace

const RecordLayout::Member* RecordLayout::find(std::string_view member) const {
    const auto found = std::ranges::find(members, member, &Member::name);
    return found != members.end() ? &*found : nullptr;
}

std::vector<RecordLayout> records_with(Dwarf* dwarf, std::string_view member) {
    Candidates found;
    Dwarf_CU* unit = nullptr;
    Dwarf_Die root;
    while (dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &root, nullptr) == 0)
        collect_candidates(root, found);
    std::vector<RecordLayout> layouts;
    for (const auto* offsets : {&found.of_variables, &found.pointed_to, &found.defined}) {
        for (const Dwarf_Off offset : *offsets) {
            Dwarf_Die record;
            dwarf_offdie(dwarf, offset, &record);
            RecordLayout layout{std::string(name_of(record)), bytes_of(record)};
            add_members_of(record, "", 0, layout);
            if (layout.find(member) != nullptr) layouts.push_back(std::move(layout));
        }
        if (!layouts.empty()) break;
    }
    return layouts;
}

}  // namespace aicsim::sim
