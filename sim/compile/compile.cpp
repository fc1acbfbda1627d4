#include "sim/compile/compile.hpp"

#include "sim/compile/toolchain.hpp"
#include "sim/compile/translation.hpp"

namespace aicsim::sim {

CompiledKernel compile_kernel(const CompileRequest& request, isa::CoreKind kind) {
    const SourceTree tree = read_source_tree(request, pass_of(kind));
    const Staging staging(tree, pass_of(kind));
    const Words flags = kernel_flags(tree.mentions("__global__"));
    CompiledKernel compiled =
        Translation{request, pass_of(kind), tree, staging, flags, {"aicsim/device.hpp"}}.shared_object();
    compiled.kind = kind;
    return compiled;
}

}  // namespace aicsim::sim
