#include "sim/compile/translation.hpp"

#include "sim/compile/cache_folder.hpp"
#include "sim/compile/compiler_output.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/own_headers.hpp"
#include "sim/compile/precompiled.hpp"
#include "sim/compile/toolchain.hpp"

namespace aicsim::sim {
namespace {

Words include_flags(const SourceTree& tree) {
    Words flags{"-I", own_headers()};
    for (const std::string& folder : tree.search_folders) append(flags, {"-I", folder});
    append(flags, {"-I", own_headers() + "/simpler"});
    return flags;
}

Words outside_dependencies(const std::string& makefile) {
    Words paths = prerequisites(read_file(makefile).value_or(""));
    std::erase_if(paths, [](const std::string& path) {
        return !path.starts_with('/') || path.starts_with(own_headers() + '/') ||
               path.starts_with(cache_folder() + "/sources/");
    });
    return paths;
}

}  // namespace

std::string Translation::key() const {
    std::string identity = host_compiler().identity + own_headers_hash() + staging.name_of(0);
    for (const Words* words : {&flags, &forced_headers, &tree.search_folders}) {
        for (const std::string& word : *words) identity += word + '\0';
    }
    return content_hash(identity);
}

Translation::Result Translation::compile(const std::string& output) const {
    const std::string folder = staging.write();
    const ScratchFile makefile(folder + key());
    Words command = host_compiler().command;
    append(command, flags);
    append(command, include_flags(tree));
    const auto run_with = [&](const Words& prefix) {
        Words whole = command;
        append(whole, prefix);
        append(whole, {"-c", "-x", "c++", staging.name_of(0), "-o", output, "-MD", "-MT", "o", "-MF",
                       makefile.path()});
        return run_process(whole, folder);
    };

    const PrecompiledHeader precompiled(tree, staging, command, forced_headers);
    const Words shortcut = precompiled.flags();
    ProcessResult result = shortcut.empty() ? ProcessResult{} : run_with(shortcut);
    // A damaged precompiled header must not pass for an error in the kernel.
    if (!result.succeeded) {
        Words includes;
        for (const std::string& header : forced_headers) append(includes, {"-include", header});
        result = run_with(includes);
        if (!result.succeeded) throw CompileError(compile_failure(result.output, staging.user_files()));
        if (!shortcut.empty()) precompiled.discard();
    }
    return {outside_dependencies(makefile.path()), in_users_terms(result.output, staging.user_files())};
}

}  // namespace aicsim::sim
