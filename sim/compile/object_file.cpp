#include "sim/compile/object_file.hpp"

#include <gelf.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "sim/compile/request.hpp"

namespace aicsim::sim {
namespace {

Elf* open_elf(std::string& bytes) {
    elf_version(EV_CURRENT);
    return elf_memory(bytes.data(), bytes.size());
}

int32_t word_at(std::string_view code, size_t offset) {
    int32_t word = 0;
    std::memcpy(&word, &code[offset], sizeof word);
    return word;
}

// Every address that the code may refer to. Nothing is decoded: chance bytes hardly ever give the exact start
// of a function.
std::vector<uint64_t> possible_targets(const Function& function) {
    std::vector<uint64_t> targets;
    const std::string_view code = function.code;
#if defined(__x86_64__)
    for (size_t at = 2; at + 4 <= code.size(); ++at) {
        const bool is_call = code[at - 1] == '\xe8';
        const bool is_lea = code[at - 2] == '\x8d' && (code[at - 1] & 0xc7) == 0x05;
        if (is_call || is_lea) targets.push_back(function.begin + at + 4 + word_at(code, at));
    }
#elif defined(__aarch64__)
    for (size_t at = 0; at + 4 <= code.size(); at += 4) {
        const int32_t word = word_at(code, at);
        const bool is_call = static_cast<uint32_t>(word) >> 26 == 0b100101;
        if (is_call) targets.push_back(function.begin + at + (word << 6 >> 4));
    }
#else
#error "aicsim runs on x86-64 and aarch64"
#endif
    return targets;
}

}  // namespace

ObjectFile::ObjectFile(std::string bytes) : bytes_(std::move(bytes)), elf_(open_elf(bytes_), elf_end) {
    if (elf_kind(elf()) != ELF_K_ELF) throw CompileError({"the compiler's output is no ELF file"});
    read_segments();
    read_functions();
    read_constants();
}

void ObjectFile::read_constants() {
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf(), section)) != nullptr;) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) != nullptr &&
            (header.sh_type == SHT_PROGBITS || header.sh_type == SHT_STRTAB) &&
            (header.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC)
            constants_.push_back(std::string_view(bytes_).substr(header.sh_offset, header.sh_size));
    }
}

bool ObjectFile::mentions(std::string_view text) const {
    return std::ranges::any_of(
        constants_, [&](std::string_view section) { return section.find(text) != std::string_view::npos; });
}

bool ObjectFile::has_function(std::string_view part_of_symbol) const {
    return std::ranges::any_of(functions_, [&](const Function& function) {
        return function.symbol.find(part_of_symbol) != std::string_view::npos;
    });
}

void ObjectFile::read_segments() {
    image_.begin = UINT64_MAX;
    uint64_t end_of_read_only = 0;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf(), i, &segment) != nullptr; ++i) {
        const Range range{segment.p_vaddr, segment.p_vaddr + segment.p_memsz};
        if (segment.p_type == PT_GNU_RELRO) end_of_read_only = range.end;
        if (segment.p_type != PT_LOAD) continue;
        image_ = {std::min(image_.begin, range.begin), std::max(image_.end, range.end)};
        if ((segment.p_flags & PF_W) != 0) statics_ = range;
    }
    statics_.begin = std::clamp(end_of_read_only, statics_.begin, statics_.end);
}

void ObjectFile::read_functions() {
    for (Elf_Scn* table = nullptr; (table = elf_nextscn(elf(), table)) != nullptr;) {
        GElf_Shdr header;
        if (gelf_getshdr(table, &header) == nullptr || header.sh_type != SHT_SYMTAB) continue;
        Elf_Data* data = elf_getdata(table, nullptr);
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
            GElf_Shdr section;
            if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_size == 0 ||
                symbol.st_shndx == SHN_UNDEF ||
                gelf_getshdr(elf_getscn(elf(), symbol.st_shndx), &section) == nullptr) {
                continue;
            }
            const size_t offset = section.sh_offset + (symbol.st_value - section.sh_addr);
            functions_.push_back({elf_strptr(elf(), header.sh_link, symbol.st_name), symbol.st_value,
                                  symbol.st_value + symbol.st_size, GELF_ST_BIND(symbol.st_info) != STB_LOCAL,
                                  std::string_view(bytes_).substr(offset, symbol.st_size),
                                  GELF_ST_VISIBILITY(symbol.st_other) == STV_PROTECTED});
        }
    }
    std::ranges::sort(functions_, {}, &Function::begin);
}

const Function* ObjectFile::function_at(uint64_t address) const {
    const auto after = std::ranges::upper_bound(functions_, address, {}, &Function::begin);
    return after != functions_.begin() && address < after[-1].end ? &after[-1] : nullptr;
}

std::vector<const Function*> ObjectFile::callees(const Function& function) const {
    std::vector<const Function*> found;
    for (const uint64_t target : possible_targets(function)) {
        const Function* callee = function_at(target);
        if (callee != nullptr && callee->begin == target) found.push_back(callee);
    }
    return found;
}

std::vector<const Function*> ObjectFile::reachable_from(const Function& function) const {
    std::vector<const Function*> reached{&function};
    std::set<const Function*> seen{&function};
    for (size_t next = 0; next < reached.size(); ++next) {
        for (const Function* callee : callees(*reached[next])) {
            if (seen.insert(callee).second) reached.push_back(callee);
        }
    }
    return reached;
}

}  // namespace aicsim::sim
