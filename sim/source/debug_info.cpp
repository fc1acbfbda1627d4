#include "sim/source/debug_info.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <filesystem>

#include <algorithm>

#include "sim/compile/ascend_c_library.hpp"
#include "sim/source/dwarf_parameters.hpp"

namespace aicsim::sim {
namespace {

Dwarf_Die unit_of(Dwarf* dwarf) {
    Dwarf_Die unit{};
    Dwarf_CU* first = nullptr;
    if (dwarf_get_units(dwarf, nullptr, &first, nullptr, nullptr, &unit, nullptr) != 0) {
        throw CompileError({"the compiled kernel has no debug information that libdw can read"});
    }
    return unit;
}

int number_of(Dwarf_Die& die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr(&die, name, &attribute), &value);
    return static_cast<int>(value);
}

// Parents come before their children.
template <class Visit>
void walk(Dwarf_Die& parent, const Visit& visit) {
    Dwarf_Die child;
    for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
        visit(child);
        walk(child, visit);
    }
}

}  // namespace

DebugInfo::DebugInfo(const ObjectFile& object, const std::vector<UserFile>& files)
    : object_(object), files_(files), dwarf_(nullptr, dwarf_end) {}

void DebugInfo::read() {
    if (dwarf_) return;
    dwarf_.reset(dwarf_begin_elf(object_.elf(), DWARF_C_READ, nullptr));
    read_lines();
    read_scopes();
}

const UserFile* DebugInfo::user_file(const char* path) {
    const auto [known, is_new] = files_by_path_.try_emplace(path);
    if (is_new && path != nullptr) {
        for (const UserFile& file : files_) {
            if (std::string_view(path).ends_with(file.compiled_as)) known->second = &file;
            if (!file.compiled_as.ends_with('/') || !std::string_view(path).starts_with(file.compiled_as))
                continue;
            const std::string name =
                file.name + std::filesystem::path(path + file.compiled_as.size()).lexically_normal().native();
            known->second =
                &ascend_c_files_.try_emplace(name, UserFile{file.compiled_as, name, {}, true}).first->second;
        }
    }
    return known->second;
}

void DebugInfo::read_lines() {
    Dwarf_Die unit = unit_of(dwarf_.get());
    Dwarf_Lines* lines = nullptr;
    size_t count = 0;
    if (dwarf_getsrclines(&unit, &lines, &count) != 0) return;
    for (size_t i = 0; i < count; ++i) {
        Dwarf_Line* line = dwarf_onesrcline(lines, i);
        Row row{};
        bool ends_sequence = false;
        dwarf_lineaddr(line, &row.address);
        dwarf_lineendsequence(line, &ends_sequence);
        dwarf_lineno(line, &row.frame.line);
        dwarf_linecol(line, &row.frame.column);
        // Line zero is code that the compiler ascribes to no line; it goes with what came before.
        if (ends_sequence || row.frame.line == 0) continue;
        row.frame.file = user_file(dwarf_linesrc(line, nullptr, nullptr));
        rows_.push_back(row);
    }
}

void DebugInfo::read_scopes() {
    Dwarf_Die unit = unit_of(dwarf_.get());
    Dwarf_Files* files = nullptr;
    if (dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return;
    walk(unit, [&](Dwarf_Die& die) {
        const int tag = dwarf_tag(&die);
        Dwarf_Addr base = 0;
        Dwarf_Addr begin = 0;
        Dwarf_Addr end = 0;
        if (tag == DW_TAG_subprogram && dwarf_lowpc(&die, &begin) == 0)
            definitions_[begin] = dwarf_dieoffset(&die);
        if (tag != DW_TAG_inlined_subroutine) return;
        const Frame frame{user_file(dwarf_filesrc(files, number_of(die, DW_AT_call_file), nullptr, nullptr)),
                          number_of(die, DW_AT_call_line), number_of(die, DW_AT_call_column)};
        if (frame.file == nullptr) return;
        for (ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &begin, &end)) > 0;) {
            if (const Function* function = object_.function_at(begin))
                inlined_[function->begin].push_back({begin, end, frame, dwarf_diename(&die)});
        }
    });
}

const char* DebugInfo::name_of(const Function& function) const {
    const auto definition = definitions_.find(function.begin);
    Dwarf_Die die;
    return definition != definitions_.end() && dwarf_offdie(dwarf_.get(), definition->second, &die) != nullptr
               ? dwarf_diename(&die)
               : nullptr;
}

std::vector<Parameter> DebugInfo::members_behind(const Function& function) {
    read();
    Dwarf_Die die;
    dwarf_offdie(dwarf_.get(), definitions_.at(function.begin), &die);
    return read_members_behind(die);
}

std::vector<Frame> DebugInfo::frames_at(uint64_t address) {
    read();
    const Function* function = object_.function_at(address);
    const auto after = std::ranges::upper_bound(rows_, address, {}, &Row::address);
    if (function == nullptr || after == rows_.begin() || after[-1].address < function->begin) return {};
    std::vector<Frame> frames;
    const char* name = name_of(*function);
    const auto add = [&](Frame frame) {
        frame.function = name;
        frame.is_in_ascend_c = frame.file->compiled_as == AscendCLibrary::kCompiledAs;
        frames.push_back(frame);
    };
    for (const InlinedCall& call : inlined_[function->begin]) {
        if (address < call.begin || address >= call.end) continue;
        add(call.frame);
        name = call.callee;
    }
    if (after[-1].frame.file != nullptr) add(after[-1].frame);
    std::ranges::reverse(frames);
    return frames;
}

std::vector<Frame> DebugInfo::frames_in(const Function& function) {
    read();
    std::vector<Frame> frames;
    for (auto row = std::ranges::lower_bound(rows_, function.begin, {}, &Row::address);
         row != rows_.end() && row->address < function.end; ++row) {
        if (row->frame.file != nullptr) frames.push_back(row->frame);
    }
    for (const InlinedCall& call : inlined_[function.begin]) frames.push_back(call.frame);
    return frames;
}

std::vector<RecordLayout> DebugInfo::records_with(std::string_view member) {
    read();
    return sim::records_with(dwarf_.get(), member);
}

std::vector<Parameter> DebugInfo::parameters_of(const Function& function) {
    read();
    const auto definition = definitions_.find(function.begin);
    Dwarf_Die die;
    if (definition == definitions_.end() || dwarf_offdie(dwarf_.get(), definition->second, &die) == nullptr) {
        throw CompileError({"the debug information does not describe " + std::string(function.symbol)});
    }
    return read_parameters(die);
}

}  // namespace aicsim::sim
