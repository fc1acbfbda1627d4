#include "sim/compile/unmodelled.hpp"

#include <algorithm>

#include "sim/compile/ascend_c_library.hpp"
#include "sim/compile/object_file.hpp"
#include "sim/compile/source_facts.hpp"
#include "sim/compile/target_macros.hpp"

namespace aicsim::sim {
namespace {

[[noreturn]] void refuse_auto_mode() {
    throw CompileError({.reason =
                            "unsupported: auto mode, in which the device compiler places tiles and adds the "
                            "synchronisation, is not modelled",
                        .cause = StopCause::Unsupported});
}

// With the built-in headers each call names its instruction in a string, and TASSIGN is a function.
bool loads_but_neither_places_nor_orders(const CompiledKernel& compiled) {
    const ObjectFile object(compiled.object);
    const auto is_called = [&](const char* name) { return object.mentions(name); };
    return is_called("TLOAD") && !object.has_function("TASSIGN") &&
           std::ranges::none_of(std::array{"TPOP", "set_flag", "pipe_barrier", "Event", "TSYNC"}, is_called);
}

}  // namespace

CompiledKernel compile_modelled(const CompileRequest& request, isa::CoreKind kind) {
    if (known_macros(request, Pass::Either)["__PTO_AUTO__"].defined) refuse_auto_mode();
    CompiledKernel compiled;
    try {
        compiled = compile_kernel(request, kind);
    } catch (const CompileError& error) {
        if (error.obstacle.cause == StopCause::HostTrouble) throw;
        if (const std::optional<Obstacle> unsupported = inspect_source(request).unsupported)
            throw CompileError(*unsupported);
        throw;
    }
    if (is_ascend_c(compiled)) return compiled;
    if (request.pto_isa.empty()) {
        if (loads_but_neither_places_nor_orders(compiled)) refuse_auto_mode();
    } else if (inspect_source(request).may_be_auto_mode) {
        CompileRequest built_in = request;
        built_in.pto_isa.clear();
        compile_modelled(built_in, kind);
    }
    return compiled;
}

}  // namespace aicsim::sim
