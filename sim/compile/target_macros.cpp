#include "sim/compile/target_macros.hpp"

#include <charconv>

#include "sim/compile/pto_isa_checkout.hpp"

namespace aicsim::sim {
namespace {

Words target_defines(isa::Arch arch, Pass pass) {
    const isa::Architecture& target = isa::architecture_of(arch);
    const std::string version(target.cce_version);
    Words defines{"__CCE__",
                  target.vector_unit == isa::VectorUnit::Registers ? "REGISTER_BASE" : "MEMORY_BASE"};
    // Our headers need the target in the host's pass too, where the device compiler does not name it.
    defines.push_back(std::string("AICSIM_NPU_ARCH=").append(target.npu_arch));
    if (pass == Pass::Host) return defines;
    append(defines, {std::string("__NPU_ARCH__=").append(target.npu_arch), "__CCE_AICORE__=" + version,
                     "__DAV_C" + version + "__"});
    if (pass == Pass::Either) return defines;
    const std::string core = pass == Pass::Cube ? "CUBE__" : "VEC__";
    append(defines, {"__DAV_" + core, "__DAV_C" + version + "_" + core});
    return defines;
}

std::string name_of(const std::string& define) {
    return define.substr(0, define.find_first_of("=("));
}

KnownMacro macro_of(const std::string& define) {
    const size_t equals = define.find('=');
    if (equals == std::string::npos) return {.defined = true, .value = 1};
    long value = 0;
    const auto [stop, error] = std::from_chars(&define[equals + 1], &define[define.size()], value);
    const bool is_number = error == std::errc() && *stop == '\0';
    return {.defined = true, .value = is_number ? std::optional(value) : std::nullopt};
}

Words all_defines(const CompileRequest& request, Pass pass) {
    Words defines = target_defines(request.arch, pass);
    append(defines, request.defines);
    return defines;
}

}  // namespace

Words macro_flags(const CompileRequest& request, Pass pass) {
    Words flags = all_defines(request, pass);
    for (std::string& flag : flags) flag.insert(0, "-D");
    return flags;
}

KnownMacros known_macros(const CompileRequest& request, Pass pass) {
    KnownMacros macros;
    for (const char* name :
         {"__CPU_SIM", "__PTO_AUTO__", "__COSTMODEL", "__CCE_KT_TEST__", "__CHECK_FEATURE_AT_PRECOMPILE"})
        macros[name] = {};
    for (const isa::Arch arch : isa::kArchs) {
        for (const Pass other : {Pass::Vector, Pass::Cube}) {
            for (const std::string& define : target_defines(arch, other)) macros[name_of(define)] = {};
        }
    }
    if (pass == Pass::Either) {
        for (const Pass other : {Pass::Vector, Pass::Cube}) {
            for (const std::string& define : target_defines(request.arch, other))
                macros.erase(name_of(define));
        }
    }
    if (pass != Pass::Host) {
        for (const char* name : {"__gm__", "__aicore__"}) macros[name] = {.defined = true};
    }
    if (!pto_isa_include_folders(request, pass).empty()) add_pto_isa_macros(macros);
    for (const std::string& define : all_defines(request, pass)) macros[name_of(define)] = macro_of(define);
    return macros;
}

}  // namespace aicsim::sim
