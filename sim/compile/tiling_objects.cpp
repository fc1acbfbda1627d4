#include "sim/compile/tiling_objects.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <gelf.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include "sim/compile/cache_folder.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/object_file.hpp"
#include "sim/compile/translation.hpp"

namespace aicsim::sim {
namespace {

struct Symbols {
    std::set<std::string> defined, used;

    void add(const std::string& bytes) {
        const ObjectFile object(bytes);
        for (Elf_Scn* section = nullptr; (section = elf_nextscn(object.elf(), section)) != nullptr;) {
            GElf_Shdr header;
            if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_SYMTAB) continue;
            GElf_Sym symbol;
            Elf_Data* data = elf_getdata(section, nullptr);
            for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
                if (GELF_ST_BIND(symbol.st_info) == STB_LOCAL) continue;
                (symbol.st_shndx == SHN_UNDEF ? used : defined)
                    .insert(elf_strptr(object.elf(), header.sh_link, symbol.st_name));
            }
        }
    }

    [[nodiscard]] Words missing() const {
        Words names;
        for (const std::string& name : used) {
            if (name.starts_with("_Z") && !defined.contains(name) &&
                dlsym(RTLD_DEFAULT, name.c_str()) == nullptr)
                names.push_back(name);
        }
        return names;
    }
};

// How a definition of the symbol begins in the source: `Class::method` and `function`, or `Class::` for its
// table.
Words spellings_of(const std::string& symbol) {
    const std::unique_ptr<char, void (*)(void*)> plain(
        ::abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
    std::string text = plain ? plain.get() : symbol;
    replace_all(text, "[abi:cxx11]", "");
    const Words parts = split(text.substr(0, text.find_first_of("(<")), ": ");
    if (parts.empty()) return {};
    if (symbol.starts_with("_ZT")) return {parts.back() + "::"};
    return {(parts.size() > 1 ? parts.end()[-2] + "::" : " ") + parts.back() + '(', ' ' + parts.back() + '(',
            '&' + parts.back() + '(', '*' + parts.back() + '('};
}

// A definition starts at the margin, and a call does not.
bool may_define(const std::string& text, const std::string& spelling) {
    for (size_t at = 0; (at = text.find(spelling, at)) != std::string::npos; ++at) {
        if (std::isspace(static_cast<unsigned char>(text[text.rfind('\n', at) + 1])) == 0) return true;
    }
    return false;
}

// The copy's file is compiled through one that includes it, so that it is not read and staged as a user's.
std::string includer_of(const std::string& path) {
    const std::string text = "#include <" + path.substr(path.rfind("/impl/adv_api/") + 1) + ">\n";
    std::string includer = cache_shelf("sources") + content_hash(text) + ".cpp";
    write_file(includer, text);
    return includer;
}

}  // namespace

std::string compile_tiling_object(CompileRequest request) {
    request.operator_build.emplace();
    const SourceTree tree = read_source_tree(request, Pass::Host);
    const Staging staging(tree, Pass::Host);
    // The search for shapes goes by how far a call comes.
    const Words flags{"-O0",
                      "-fwrapv",
                      "-fsanitize-coverage=trace-pc",
                      "-U__CCE__",
                      "-UAICSIM_NPU_ARCH",
                      "-UAICSIM_CCE_AICORE",
                      "-UAICSIM_ASCEND_C"};
    return Translation{request, Pass::Host, tree, staging, flags, {"aicsim/ascend_c/host.hpp"}, false}
        .shared_object()
        .object;
}

Words undefined_symbols(const Words& objects) {
    Symbols symbols;
    for (const std::string& object : objects) symbols.add(object);
    return symbols.missing();
}

void add_missing_objects(Words& objects, const CompileRequest& request, Words sources) {
    Symbols symbols;
    for (const std::string& object : objects) symbols.add(object);
    if (symbols.missing().empty()) return;
    const std::string library = AscendCLibrary::find(request.ascend_c)->copy();
    append(sources, files_under(library + "/impl/adv_api/tiling"));
    std::map<std::string, std::string> untried;
    for (const std::string& path : sources) {
        if (path.ends_with(".cpp")) untried[path] = read_file(path).value_or("");
    }
    for (std::set<std::string> sought; true;) {
        const Words missing = symbols.missing();
        const auto symbol = std::ranges::find_if(
            missing, [&](const std::string& name) { return sought.insert(name).second; });
        if (symbol == missing.end()) return;
        for (const std::string& spelling : spellings_of(*symbol)) {
            for (auto at = untried.begin(); at != untried.end() && !symbols.defined.contains(*symbol);) {
                if (!may_define(at->second, spelling)) {
                    ++at;
                    continue;
                }
                const std::string path = untried.extract(at++).key();
                CompileRequest part = path.starts_with(library) ? CompileRequest{.file = includer_of(path),
                                                                                 .ascend_c = request.ascend_c}
                                                                : request;
                if (!path.starts_with(library)) part.file = path;
                try {
                    symbols.add(objects.emplace_back(compile_tiling_object(part)));
                } catch (const CompileError& error) {
                    // The symbol stays undefined, which matters only if it is reached.
                    if (error.obstacle.cause == StopCause::HostTrouble) throw;
                }
            }
        }
    }
}

}  // namespace aicsim::sim
