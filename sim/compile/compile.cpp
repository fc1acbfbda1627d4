#include "sim/compile/compile.hpp"

#include <algorithm>

#include "sim/compile/cache_folder.hpp"
#include "sim/compile/device_flags.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/simpler_checkout.hpp"
#include "sim/compile/toolchain.hpp"
#include "sim/compile/translation.hpp"

namespace aicsim::sim {
namespace {

// It errs towards yes.
bool may_have_wide_types(const SourceTree& tree) {
    const auto names_one = [](const SourceFile& file) {
        return file.origin == Origin::Author &&
               std::ranges::any_of(
                   std::array{"vector_size", "vector_type", "mmintrin.h", "x86intrin.h", "arm_neon.h",
                              "/simd>", "long double", "BitInt"},
                   [&](const char* word) { return file.text.find(word) != std::string::npos; });
    };
    return std::ranges::any_of(tree.files, names_one);
}

// Their layouts then come from the debug information. It errs towards yes.
bool may_declare_simpler_records(const SourceTree& tree) {
    if (!tree.search_folders.empty()) return true;
    return std::ranges::any_of(tree.files, [](const SourceFile& file) {
        for (size_t i = 1; i < file.tokens.size(); ++i) {
            if (is_one_of(file.tokens[i].text, {"shapes", "start_offset", "sub_block_id"}) &&
                !is_one_of(file.tokens[i - 1].text, {"->", "."}) && file.tokens[i + 1] != "=")
                return true;
        }
        return false;
    });
}

CompiledKernel compile_tree(const CompileRequest& request, const SourceTree& tree, isa::CoreKind kind) {
    const Staging staging(tree, pass_of(kind), {.keeps_paths = request.is_for_debugger});
    const bool needs_layouts = !request.takes_own_tensor_header && may_declare_simpler_records(tree);
    Words flags = kernel_flags(needs_layouts || request.is_for_debugger || tree.launches_plain_functions ||
                               tree.ascend_c != nullptr || tree.mentions("__global__"));
    if (needs_layouts)
        flags.emplace_back(host_compiler().is_clang ? "-fstandalone-debug" : "-femit-class-debug-always");
    if (may_have_wide_types(tree)) append(flags, wide_access_flags());
    CompiledKernel compiled =
        Translation{request, pass_of(kind), tree, staging, flags, {"aicsim/device.hpp"}}.shared_object();
    compiled.kind = kind;
    compiled.build = build_defined_by(request.defines);
    compiled.build.has_auto_sync = tree.ascend_c != nullptr && request.has_auto_sync;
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

CompiledKernel compile_orchestration(const CompileRequest& request) {
    const SourceTree tree = read_source_tree(request, Pass::Host);
    const Staging staging(tree, Pass::Host, {.ending = "\n#include <aicsim/orchestration_adapter.hpp>\n"});
    Words flags = kernel_flags(false);
    // Nothing explores it.
    std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-fsanitize-coverage"); });
    flags.emplace_back("-DAICSIM_ORCHESTRATION");
    CompiledKernel compiled = Translation{request, Pass::Host, tree, staging, flags, {}}.shared_object();
    for (size_t i = 0; i < compiled.files.size(); ++i)
        compiled.files[i].is_library = i >= tree.files.size() || tree.files[i].origin != Origin::Author;
    return compiled;
}

}  // namespace aicsim::sim
