#include "sim/compile/pto_isa_checkout.hpp"

#include <fmt/format.h>

#include "sim/compile/files.hpp"

namespace aicsim::sim {

Words pto_isa_include_folders(const CompileRequest& request, Pass pass) {
    if (request.pto_isa.empty() || pass == Pass::Host) return {};
    if (isa::architecture_of(request.arch).vector_unit == isa::VectorUnit::Registers) {
        throw CompileError(
            {"--pto-isa is for a2a3 only: pto-isa's a5 headers are register-level vector code, which is not "
             "modelled"});
    }
    const std::string include = request.pto_isa + "/include";
    if (!is_regular_file(include + "/pto/pto-inst.hpp")) {
        throw CompileError({"--pto-isa: " + request.pto_isa +
                            " is no checkout of pto-isa: it has no include/pto/pto-inst.hpp"});
    }
    return {include, include + "/pto"};
}

void refuse_asynchronous_copies(const SourceTree& tree) {
    for (const SourceFile& file : tree.files) {
        if (file.origin != Origin::Author) continue;
        for (size_t i = 0; i < file.tokens.size(); ++i) {
            for (const char* name : {"TGET_ASYNC", "TPUT_ASYNC", "TPREFETCH_ASYNC"}) {
                if (file.tokens[i] != name || !file.is_live(i)) continue;
                throw CompileError({fmt::format(
                    "--pto-isa: `{}` in {} is modelled only with the built-in headers", name, file.name)});
            }
        }
    }
}

void add_pto_isa_macros(KnownMacros& macros) {
    macros["PTO_NPU_ARCH_A2A3"] = {.defined = true};
    for (const char* target : {"A5", "A6", "KIRIN9030", "KIRINX90", "KIRINDEV0000"}) {
        macros[std::string("PTO_NPU_ARCH_") + target] = {};
    }
    macros["PTO_URMA_SUPPORTED"] = {};
}

}  // namespace aicsim::sim
