#include "sim/compile/host_build.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "sim/compile/cache_folder.hpp"
#include "sim/compile/files.hpp"

#include "sim/compile/translation.hpp"

namespace aicsim::sim {
namespace {

// Ends the file with the definition of aicsim_module. The compiler runs in the folder of the sources.
std::string embedding(const std::string& packed) {
    const std::string name = content_hash(packed) + ".module";
    write_file(cache_shelf("sources") + name, packed);
    mark_used(cache_shelf("sources") + name);
    return "\n\n" +
           fmt::format(
               R"(__asm__(".pushsection .rodata\naicsim_module: .incbin \"{}\"\n.balign 8\n.popsection");)",
               name) +
           '\n';
}

Translation host_translation(const CompileRequest& request, const SourceTree& tree, const Staging& staging,
                             Words flags) {
    return {request, Pass::Host, tree, staging, std::move(flags), {"aicsim/device.hpp", "aicsim/launch.hpp"}};
}

}  // namespace

Words compile_host_object(const CompileRequest& request, const Module& module, const Words& flags,
                          const std::string& output, const std::string& more_code) {
    const SourceTree tree = read_source_tree(request, Pass::Host);
    const std::string announcement =
        fmt::format("static const int aicsim_target = aicsim_announce_chip({}, \"{}\");\n",
                    isa::index_of(module.arch), module.chip);
    const std::string ending = embedding(pack(module)) + announcement + more_code;
    const auto compile = [&](bool drops_device_functions) {
        const Staging staging(
            tree, Pass::Host,
            {.ending = ending, .keeps_names = true, .drops_device_functions = drops_device_functions});
        return host_translation(request, tree, staging, flags).compile(std::filesystem::absolute(output));
    };
    Words read;
    try {
        read = compile(false);
    } catch (const CompileError&) {
        // The device compiler's host pass does not look into them. Ours does first, as host code may call
        // one.
        read = compile(true);
    }
    for (const SourceFile& file : tree.files) read.push_back(file.path);
    return read;
}

CompiledKernel compile_for_recording(const CompileRequest& request) {
    const SourceTree tree = read_source_tree(request, Pass::Host);
    const Staging staging(tree, Pass::Host, {.ending = embedding(" ")});
    const Words flags{"-O0", "-gdwarf-4", "-ffunction-sections",
                      "-Daicsim_configure_launch=aicsim_record_configuration",
                      "-Daicsim_launch=aicsim_record_launch"};
    return host_translation(request, tree, staging, flags).shared_object();
}

}  // namespace aicsim::sim
