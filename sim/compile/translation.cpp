#include "sim/compile/translation.hpp"

#include <cctype>
#include <set>

#include "isa/registry.hpp"
#include "sim/compile/ascend_c_edits.hpp"
#include "sim/compile/cache_folder.hpp"
#include "sim/compile/compiler_output.hpp"
#include "sim/compile/exports.hpp"
#include "sim/compile/file_log.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/header_lookups.hpp"
#include "sim/compile/object_cache.hpp"
#include "sim/compile/own_headers.hpp"
#include "sim/compile/precompiled.hpp"
#include "sim/compile/toolchain.hpp"
#include "sim/result_json.hpp"

namespace aicsim::sim {
namespace {

// Operators, and their tests, are built in the older way, in which DT_FLOAT and its like are macros.
Words ascend_c_flags(const Translation& translation) {
    const SourceTree& tree = translation.tree;
    Words flags{"-DAICSIM_ASCEND_C", "-DAICSIM_CCE_AICORE=220"};
    if (!tree.operator_build && !tree.includes("tikicpulib.h"))
        append(flags, {"-DAICSIM_NPU_DEVICE",
                       translation.pass == Pass::Host ? "-D__NPU_HOST__" : "-D__NPU_DEVICE__"});
    if (translation.pass == Pass::Host) return flags;
    // The library leaves parts of its tensors unset, which the hooks would otherwise read as they lie.
    // Clang's driver takes this only from version 16 on.
    if (host_compiler().is_clang) flags.emplace_back("-Xclang");
    flags.emplace_back("-ftrivial-auto-var-init=zero");
    return flags;
}

Words all_flags(const Translation& translation) {
    Words flags = language_flags(translation.request.standard);
    append(flags, macro_flags(translation.request, translation.pass));
    if (translation.tree.ascend_c != nullptr) append(flags, ascend_c_flags(translation));
    append(flags, translation.flags);
    return flags;
}

Words include_flags(const SourceTree& tree) {
    Words flags = tree.ascend_c != nullptr ? tree.ascend_c->include_flags() : Words{};
    append(flags, {"-I", own_headers()});
    for (const std::string& folder : tree.search_folders) append(flags, {"-I", folder});
    // Device builds put pto-isa's include/pto on the path too.
    append(flags, {"-I", own_headers() + "/simpler", "-I", own_headers() + "/pto"});
    return flags;
}

Words own_prefix_of(const Translation& translation) {
    Words headers = translation.own_prefix;
    if (translation.tree.ascend_c != nullptr && std::ranges::count(headers, "aicsim/device.hpp") > 0)
        headers.emplace_back("aicsim/ascend_c/prelude.hpp");
    return headers;
}

Words forced_headers(const Translation& translation) {
    Words headers = own_prefix_of(translation);
    append(headers, translation.request.forced_headers);
    return headers;
}

// Has our headers declare only the instructions that the sources name; see aicsim/pto/declare.hpp. Empty if
// the sources may name one unseen.
Words trimming_flags(const Translation& translation) {
    const SourceTree& tree = translation.tree;
    if (!translation.request.pto_isa.empty() || tree.ascend_c != nullptr || !tree.search_folders.empty() ||
        tree.mentions("##"))
        return {};
    std::set<std::string_view> names;
    for (const SourceFile& file : tree.files) {
        for (size_t i = 0; i < file.tokens.size(); ++i) {
            const Token& token = file.tokens[i];
            if (token.is_identifier() && std::isupper(static_cast<unsigned char>(token.text.front())) != 0)
                names.insert(token.text);
        }
    }
    Words flags{"-DAICSIM_ONLY_NAMED"};
    for (const std::string_view name : names) {
        if (isa::find_lowering(name) != nullptr)
            flags.push_back(std::string("-DAICSIM_NAMED_").append(name).append("=,AICSIM_DECLARE"));
    }
    return flags;
}

Words outside_dependencies(const std::string& makefile) {
    Words paths = prerequisites(read_file(makefile).value_or(""));
    std::erase_if(paths, [](const std::string& path) {
        return !path.starts_with('/') || path.starts_with(own_headers() + '/') ||
               path.starts_with(cache_folder() + "/sources/") ||
               path.starts_with(cache_folder() + "/ascend-c/");
    });
    return paths;
}

// Covers all that decides the object but the dependencies.
std::string key_of(const Translation& translation) {
    std::string identity = host_compiler().identity + own_headers_hash() + translation.staging.name_of(0);
    if (translation.tree.ascend_c != nullptr)
        identity += translation.tree.ascend_c->fingerprint() + kEditsVersion;
    for (const Words& words : {all_flags(translation), forced_headers(translation),
                               translation.tree.search_folders, translation.links ? link_flags() : Words{}}) {
        for (const std::string& word : words) identity += word + '\0';
    }
    return content_hash(identity);
}

CachedObject compile_and_link(const Translation& translation, const std::string& key) {
    const std::string path = cache_shelf("objects") + key;
    const ScratchFile object(path);
    const ScratchFile library(path);
    Words dependencies = translation.compile(object.path());

    if (!translation.links) return {read_file(object.path()).value_or(""), std::move(dependencies)};
    Words command{find_linker()};
    append(command, link_flags());
    append(command, {"-o", library.path(), object.path()});
    const ScratchFile script(path);
    if (translation.pass != Pass::Host) {
        write_file(script.path(), export_script(read_file(object.path()).value_or("")));
        append(command, {"--version-script", script.path()});
    }
    const ProcessResult linked = run_process(command);
    std::optional<std::string> bytes = read_file(library.path());
    if (!linked.succeeded || !bytes)
        throw CompileError(compile_failure(linked.output, translation.staging.user_files()));
    return {std::move(*bytes), std::move(dependencies)};
}

// A repository may hold kernels that never compile, and each check of it would try them all again.
CachedObject compile_unless_known_to_fail(const Translation& translation, const std::string& key) {
    std::string identity = key + "failure";
    for (const UserFile& file : translation.staging.user_files()) identity += file.name + '\0';
    const std::string failure_key = content_hash(identity);
    if (const auto known = find_object(failure_key))
        throw CompileError(*report_from_json(known->bytes).kernels.at(0).obstacle);
    try {
        return compile_and_link(translation, key);
    } catch (const CompileError& error) {
        const auto says = [&](const char* words) {
            return error.obstacle.detail.find(words) != std::string::npos;
        };
        // The key must cover all that the compiler read, and the fault must not be the machine's.
        const bool will_recur = error.obstacle.location && translation.tree.search_folders.empty() &&
                                translation.request.forced_headers.empty() && !says("not found") &&
                                !says("No such file") && !says("fatal error") &&
                                !says("internal compiler error") && !says("Killed");
        if (will_recur) store_object(failure_key, {to_json({{{.obstacle = error.obstacle}}})});
        if (!will_recur) FileLog::spoil();
        throw;
    }
}

}  // namespace

Words Translation::compile(const std::string& output) const {
    const std::string folder = staging.write();
    const ScratchFile makefile(folder + staging.name_of(0));
    Words command = host_compiler().command;
    append(command, all_flags(*this));
    append(command, include_flags(tree));
    const auto run_with = [&](const Words& prefix) {
        Words whole = command;
        append(whole, prefix);
        // Out of memory, clang would leave a preprocessed copy of the kernel in /tmp.
        if (host_compiler().is_clang) whole.emplace_back("-fno-crash-diagnostics");
        append(whole, {"-c", "-x", "c++", staging.name_of(0), "-o", output, "-MD", "-MT", "o", "-MF",
                       makefile.path()});
        return run_process(whole, folder);
    };

    // What the user forces in may change unseen, and may change the meaning of all that follows.
    std::optional<PrecompiledHeader> precompiled;
    if (request.forced_headers.empty()) precompiled.emplace(tree, staging, command, own_prefix_of(*this));
    Words includes;
    for (const std::string& header : forced_headers(*this)) append(includes, {"-include", header});
    Words shortcut = precompiled ? precompiled->flags() : Words{};
    const bool is_precompiled = !shortcut.empty();
    if (!is_precompiled) shortcut = trimming_flags(*this);
    if (!is_precompiled && !shortcut.empty()) append(shortcut, includes);
    // The failure of a shortcut must not pass for an error in the kernel.
    if (shortcut.empty() || !run_with(shortcut).succeeded) {
        const ProcessResult result = run_with(includes);
        if (!result.succeeded) throw CompileError(compile_failure(result.output, staging.user_files()));
        if (is_precompiled) precompiled->discard();
    }
    return outside_dependencies(makefile.path());
}

CompiledKernel Translation::shared_object() const {
    std::string key = key_of(*this);
    std::optional<CachedObject> object = find_object(key);
    if (!object) {
        object = compile_unless_known_to_fail(*this, key);
        if (std::optional<Words> places = places_looked_at(request, tree, object->dependencies)) {
            object->places_looked_at = std::move(*places);
            store_object(key, *object);
        } else {
            FileLog::spoil();
            key += content_hash(object->bytes);
        }
    }
    CompiledKernel compiled{.object = std::move(object->bytes), .files = staging.user_files()};
    // Which system headers are listed depends on whether they were precompiled, so they stay out of the key.
    std::erase_if(object->dependencies, is_system_file);
    compiled.key = content_hash(key + object->fingerprint());
    for (const std::string& path : object->dependencies)
        compiled.files.push_back({path, path, read_source(path)});
    return compiled;
}

}  // namespace aicsim::sim
