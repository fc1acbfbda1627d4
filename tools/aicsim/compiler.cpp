// aicsim c++: stands in for the device compiler.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <filesystem>

#include "sim/compile/ascend_c_cores.hpp"
#include "sim/compile/cache_folder.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/host_build.hpp"
#include "sim/compile/own_headers.hpp"
#include "sim/compile/source_facts.hpp"
#include "sim/compile/source_tree.hpp"
#include "sim/compile/tiling_objects.hpp"
#include "sim/compile/toolchain.hpp"
#include "sim/compile/unmodelled.hpp"
#include "sim/launch/launchers.hpp"
#include "sim/launch/settings.hpp"
#include "sim/operators/kernel_tests.hpp"
#include "tools/aicsim/command.hpp"
#include "tools/aicsim/compiler_arguments.hpp"

namespace aicsim::tools {
namespace {

namespace fs = std::filesystem;
using sim::Words;
using Source = CompilerArguments::Source;

constexpr const char* kCompilerExamples = R"(Usage: aicsim c++ [COMPILER OPTIONS] FILE...

Takes the options of the device compiler and of the host's. The program or library that it builds runs its
kernels on the simulator, and takes options from AICSIM_OPTIONS.

  --cce-aicore-arch=dav-{c220,c310}[-vec|-cube], --npu-arch=dav-{2201,3101,3510}
      The target and the kind of core. Default: inferred as by `aicsim run`.
  --npu-soc=NAME, --cce-soc-version=NAME, --cce-soc-core-type={VecCore,CubeCore,AICore}
      The same by the chip's name, such as Ascend910B4.
  --pto-isa DIR
      Compile device code against that checkout of pto-isa.
  --ascend-c DIR
      Compile Ascend C against that checkout of asc-devkit, or toolkit. Default: ASCEND_HOME_PATH.
  --auto-sync on|off, --cce-auto-sync[=on|off]
      The device compiler's own synchronisation of Ascend C. Default: on.
  --launch-headers DIR
      Add a function aclrtlaunch_NAME for each kernel, and write its header into DIR.

Examples:
  aicsim c++ main.cpp add_kernel.cpp -o add && AICSIM_OPTIONS=--timing ./add
  aicsim c++ -xcce --cce-aicore-arch=dav-c220-vec -fPIC -shared add.cpp -o libadd.so)";

std::string for_make(std::string path) {
    sim::replace_all(path, "$", "$$");
    sim::replace_all(path, " ", "\\ ");
    sim::replace_all(path, "#", "\\#");
    return path;
}

class Compiler : public Command {
public:
    int execute() override {
        if (words.empty() || words == Words{"--help"} || words == Words{"-h"}) {
            fmt::print("{}\n", kCompilerExamples);
            return words.empty() ? 2 : 0;
        }
        // CXX leads back here, so this is a call from another aicsim that wants the host's compiler.
        if (sim::is_own_child()) return run_host_compiler(words);
        arguments_ = CompilerArguments::parse(words);
        for (const std::string& option : arguments_.device.unknown)
            fmt::print(stderr,
                       "aicsim: warning: {} is unknown, so whatever it does to a kernel is not modelled\n",
                       option);
        try {
            return build();
        } catch (const sim::CompileError& error) {
            const sim::Obstacle& obstacle = error.obstacle;
            const bool needs_place = obstacle.location && obstacle.detail.empty();
            const std::string place =
                needs_place ? fmt::format("{}:{}: ", obstacle.location->file, obstacle.location->line) : "";
            fmt::print(stderr, "{}", obstacle.detail);
            throw std::runtime_error(place + obstacle.reason);
        }
    }

private:
    // The device compiler has _Float16, and so has g++, but not clang before 15 on x86-64.
    [[nodiscard]] Words compiler_for_plain_sources() const {
        const auto gnu = std::getenv("CXX") == nullptr ? sim::find_program("g++") : std::nullopt;
        const bool needs_gnu =
            gnu && std::ranges::any_of(arguments_.sources, [&](const Source& source) {
                return sim::read_source_tree(request_for(source, isa::kDefaultArch), sim::Pass::Host)
                    .mentions("_Float16");
            });
        return needs_gnu ? Words{*gnu} : sim::host_compiler().command;
    }

    [[nodiscard]] int run_host_compiler(const Words& arguments) const {
        Words command = compiler_for_plain_sources();
        sim::append(command, arguments);
        return sim::run_attached(command);
    }

    int build() {
        if (arguments_.compiles_only && arguments_.sources.size() > 1 && !arguments_.output.empty()) {
            throw std::runtime_error("-o names one file, but -c was given several sources");
        }
        // Ours come first, as -I often names a checkout of the headers that they replace.
        Words command{"-I", sim::own_headers()};
        // Our headers need C++17, which is not the default of clang 14. It refuses that beside `-x c`.
        if (!arguments_.sources.empty() && std::ranges::count(arguments_.passed_on, "c") == 0)
            command.push_back("-std=" + arguments_.request.standard);
        if (const auto arch = arguments_.device.arch)
            command.push_back(std::string("-DAICSIM_NPU_ARCH=").append(isa::architecture_of(*arch).npu_arch));
        Words passed_on = arguments_.passed_on;
        size_t compiled = 0;
        for (const Source& source : arguments_.sources) {
            if (!source.is_device_code && !arguments_.archives && !holds_device_code(source)) continue;
            passed_on[source.position - 1] = arguments_.links ? "none" : "";
            passed_on[source.position - 2] = arguments_.links ? "-x" : "";
            passed_on[source.position] = arguments_.links ? scratch_object() : "";
            compile(source, arguments_.links ? passed_on[source.position] : object_of(source));
            ++compiled;
        }
        if (arguments_.archives && arguments_.links) return archive(passed_on);
        if (!arguments_.links && compiled > 0 && compiled == arguments_.sources.size()) return 0;
        if (arguments_.links) add_tiling_library(passed_on);
        std::erase(passed_on, "");
        sim::append(command, passed_on);
        if (arguments_.links && !arguments_.inputs.empty()) {
            const std::string folder = fs::path(sim::own_library()).parent_path();
            sim::append(command,
                        {"-x", "none", sim::own_library(), "-Xlinker", "-rpath", "-Xlinker", folder});
#ifdef __SANITIZE_ADDRESS__
            sim::append(command, {"-Wl,--no-as-needed", "-lasan"});
#endif
        }
        return run_host_compiler(command);
    }

    // In place of the toolkit's libtiling_api, the parts of it that the objects call.
    void add_tiling_library(Words& passed_on) {
        if (sim::AscendCLibrary::find(arguments_.request.ascend_c) == nullptr) return;
        Words objects;
        for (const size_t position : arguments_.inputs) {
            const std::string bytes = sim::read_file(passed_on[position]).value_or("");
            if (bytes.starts_with("\177ELF")) objects.push_back(bytes);
        }
        const size_t own = objects.size();
        sim::add_missing_objects(objects, arguments_.request, {});
        for (size_t i = own; i < objects.size(); ++i) {
            sim::append(passed_on, {"-x", "none", scratch_object()});
            sim::write_file(passed_on.back(), objects[i]);
        }
        if (objects.size() > own) passed_on.emplace_back("-Wl,--wrap=__sanitizer_cov_trace_pc");
    }

    [[nodiscard]] int archive(const Words& passed_on) const {
        const std::optional<std::string> archiver = sim::find_program("ar");
        if (!archiver || arguments_.output.empty())
            throw std::runtime_error("a static library needs `ar` and -o");
        Words command{*archiver, "rcsD", "--", arguments_.output};
        for (const size_t position : arguments_.inputs) command.push_back(passed_on[position]);
        fs::remove(arguments_.output);
        return sim::run_attached(command);
    }

    [[nodiscard]] sim::CompileRequest request_for(const Source& source, isa::Arch arch) const {
        sim::CompileRequest request = arguments_.request;
        request.file = source.path;
        request.arch = arch;
        return request;
    }

    [[nodiscard]] sim::Settings settings_for(const Source& source) const {
        return sim::with_defaults({.file = source.path,
                                   .arch = arguments_.device.arch,
                                   .arch_reason = "given with " + arguments_.device.arch_flag});
    }

    [[nodiscard]] bool holds_device_code(const Source& source) const {
        const sim::SourceFacts facts = sim::inspect_source(request_for(source, *settings_for(source).arch));
        return facts.has_launches || facts.has_ascend_c_library || facts.entry_kind == sim::EntryKind::Global;
    }

    std::string scratch_object() {
        return scratch_.emplace_back(sim::cache_shelf("objects") + sim::content_hash("host")).path();
    }

    [[nodiscard]] std::string object_of(const Source& source) const {
        if (!arguments_.compiles_only)
            throw std::runtime_error(source.path +
                                     " holds device code, which can only be compiled or linked");
        return arguments_.output.empty() ? fs::path(source.path).filename().replace_extension(".o").string()
                                         : arguments_.output;
    }

    // With --npu-arch the device compiler finds out which cores a kernel needs.
    [[nodiscard]] isa::LaunchKind kind_of(const sim::CompileRequest& request,
                                          const sim::SourceFacts& facts) const {
        if (!arguments_.device.core && !facts.core) {
            throw std::runtime_error(
                fmt::format("{}: the kind of core is in doubt: {}; give --cce-aicore-arch", request.file,
                            facts.core_reason));
        }
        if (!arguments_.device.core) return *facts.core;
        if (!facts.core || !arguments_.device.arch_flag.starts_with("--npu-arch") ||
            arguments_.device.core != isa::LaunchKind::Mixed)
            return *arguments_.device.core;
        const sim::SourceTree tree = sim::read_source_tree(request, sim::Pass::Either);
        return tree.mentions("get_subblockid") || tree.mentions("get_subblockdim") ? isa::LaunchKind::Mixed
                                                                                   : *facts.core;
    }

    void compile(const Source& source, const std::string& object) const {
        const sim::Settings settings = settings_for(source);
        sim::CompileRequest request = request_for(source, *settings.arch);
        if (arguments_.launch_headers.empty()) request.operator_build = sim::build_for_kernel_test(request);
        request.searches_repository |= request.operator_build.has_value();
        const sim::SourceFacts facts = sim::inspect_source(request);
        const bool infers_cores =
            facts.has_ascend_c_library &&
            arguments_.device.core.value_or(isa::LaunchKind::Mixed) == isa::LaunchKind::Mixed;
        const isa::LaunchKind kind = infers_cores ? isa::LaunchKind::Mixed : kind_of(request, facts);
        sim::Module module{request.arch, settings.arch_reason};
        if (facts.entry_kind != sim::EntryKind::None && infers_cores) {
            module.objects =
                sim::compile_for_its_cores(facts, std::bind_front(sim::compile_modelled, request));
        } else if (facts.entry_kind != sim::EntryKind::None) {
            if (kind != isa::LaunchKind::Vector)
                module.objects.push_back(sim::compile_modelled(request, isa::CoreKind::Cube));
            if (kind != isa::LaunchKind::Cube)
                module.objects.push_back(sim::compile_modelled(request, isa::CoreKind::Vector));
        }
        module.chip = arguments_.device.chip;
        for (sim::CompiledKernel& compiled : module.objects)
            compiled.build.is_for_one_kind_of_core =
                arguments_.device.core == kind && kind != isa::LaunchKind::Mixed;
        sim::note_origin(module, request);
        const std::string launchers =
            arguments_.launch_headers.empty() ? "" : sim::write_launchers(module, arguments_.launch_headers);
        const Words read =
            sim::compile_host_object(request, module, arguments_.host_flags, object, launchers);
        if (arguments_.writes_dependencies && !arguments_.links) write_dependencies(object, read, module);
    }

    void write_dependencies(const std::string& object, Words read, const sim::Module& module) const {
        for (const sim::CompiledKernel& compiled : module.objects) {
            for (const sim::UserFile& file : compiled.files) {
                if (!file.name.ends_with('/')) read.push_back(file.name);
            }
        }
        std::string rule =
            (arguments_.dependency_target.empty() ? for_make(object) : arguments_.dependency_target) + ':';
        for (const std::string& path : read) rule += " \\\n " + for_make(path);
        const std::string& named = arguments_.dependency_file;
        sim::write_file(named.empty() ? fs::path(object).replace_extension(".d").string() : named,
                        rule + '\n');
    }

    CompilerArguments arguments_;
    std::deque<sim::ScratchFile> scratch_;
};

const CommandRegistration kRegistered{{"c++",
                                       "Build a host program or library whose kernels run on the simulator",
                                       kCompilerExamples, make_command<Compiler>, true}};

}  // namespace
}  // namespace aicsim::tools
