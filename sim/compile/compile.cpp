#include "sim/compile/compile.hpp"

#include "sim/compile/cache_folder.hpp"
#include "sim/compile/compiler_output.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/object_cache.hpp"
#include "sim/compile/toolchain.hpp"
#include "sim/compile/translation.hpp"

namespace aicsim::sim {
namespace {

CachedObject build(const Translation& translation, const std::string& key) {
    const std::string path = cache_shelf("objects") + key;
    const ScratchFile object(path);
    const ScratchFile library(path);
    Translation::Result compiled = translation.compile(object.path());

    Words command{find_linker()};
    append(command, link_flags());
    append(command, {"-o", library.path(), object.path()});
    const ProcessResult linked = run_process(command);
    std::optional<std::string> bytes = read_file(library.path());
    if (!linked.succeeded || !bytes)
        throw CompileError(compile_failure(linked.output, translation.staging.user_files()));
    return {std::move(*bytes), std::move(compiled.dependencies)};
}

}  // namespace

CompiledKernel compile_kernel(const CompileRequest& request, isa::CoreKind kind) {
    const SourceTree tree = read_source_tree(request, pass_of(kind));
    const Staging staging(tree, pass_of(kind));
    Translation translation{tree, staging, kernel_flags(tree.mentions("__global__")), {"aicsim/device.hpp"}};
    append(translation.flags, macro_flags(request, pass_of(kind)));
    if (tree.mentions("<<<")) translation.forced_headers.emplace_back("aicsim/launch.hpp");

    std::string identity = translation.key();
    for (const std::string& flag : link_flags()) identity += flag;
    const std::string key = content_hash(identity);
    std::optional<CachedObject> object = find_object(key);
    if (!object) {
        object = build(translation, key);
        store_object(key, *object);
    }

    CompiledKernel compiled{std::move(object->bytes), kind, {}, staging.user_files()};
    // Which system headers are listed depends on whether they were precompiled, so they stay out of the key.
    std::erase_if(object->dependencies, is_system_file);
    compiled.key = content_hash(key + fingerprint(object->dependencies));
    for (const std::string& path : object->dependencies)
        compiled.files.push_back({path, path, read_source(path)});
    return compiled;
}

}  // namespace aicsim::sim
