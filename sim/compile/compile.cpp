#include "sim/compile/compile.hpp"

#include "sim/compile/cache_folder.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/simpler_checkout.hpp"
#include "sim/compile/toolchain.hpp"
#include "sim/compile/translation.hpp"

namespace aicsim::sim {
namespace {

CompiledKernel compile_tree(const CompileRequest& request, const SourceTree& tree, isa::CoreKind kind) {
    const Staging staging(tree, pass_of(kind));
    const Words flags = kernel_flags(tree.mentions("__global__"));
    CompiledKernel compiled =
        Translation{request, pass_of(kind), tree, staging, flags, {"aicsim/device.hpp"}}.shared_object();
    compiled.kind = kind;
    return compiled;
}

// simpler's tensor.h takes several times as long to compile as a kernel. Ours has the part that kernels use,
// so a kernel that needs more fails to compile, which is remembered.
std::optional<CompiledKernel> compile_with_own_tensor_header(CompileRequest request, isa::CoreKind kind) {
    request.takes_own_tensor_header = true;
    const SourceTree tree = read_source_tree(request, pass_of(kind));
    const std::string refusal =
        cache_shelf("objects") + Staging(tree, pass_of(kind)).name_of(0) + ".needs-more";
    if (mark_used(refusal)) return std::nullopt;
    try {
        return compile_tree(request, tree, kind);
    } catch (const CompileError&) {
        write_file(refusal, "");
        return std::nullopt;
    }
}

}  // namespace

CompiledKernel compile_kernel(const CompileRequest& request, isa::CoreKind kind) {
    if (has_mirrored_tensor_header(request)) {
        if (auto compiled = compile_with_own_tensor_header(request, kind)) return std::move(*compiled);
    }
    return compile_tree(request, read_source_tree(request, pass_of(kind)), kind);
}

}  // namespace aicsim::sim
