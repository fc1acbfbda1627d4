#include "tools/api/compiled_kernel.hpp"

#include "tools/runtime/guard.hpp"
#include "traces/trace.hpp"

namespace aicsim::api {
namespace {

sim::KernelFile compile_file(const std::string& file, const KernelOptions& options) {
    sim::Settings settings{.file = file,
                           .chip = options.chip,
                           .entry = options.entry,
                           .include_folders = options.include_folders,
                           .defines = options.defines};
    if (!options.arch.empty()) settings.arch = sim::parse_arch(options.arch);
    if (!options.arch.empty()) settings.arch_reason = "given in the kernel's options";
    if (!options.core.empty()) settings.core = sim::parse_core(options.core);
    settings.compute_values = options.compute_values;
    settings.limits.mebibytes = UINT32_MAX;
    try {
        return sim::KernelFile::compile(sim::with_defaults(settings));
    } catch (const sim::CompileError& error) {
        throw std::runtime_error(error.obstacle.reason +
                                 (error.obstacle.detail.empty() ? "" : '\n' + error.obstacle.detail));
    }
}

sim::CoreEntries only_entry(const sim::KernelFile& file) {
    const std::vector<sim::CoreEntries> entries = file.entries();
    if (entries.size() > 1)
        throw std::runtime_error("several entries: name one of " + sim::list_names(entries));
    return entries.front();
}

}  // namespace

CompiledKernel::CompiledKernel(const std::string& file, const KernelOptions& options)
    : file_(compile_file(file, options)), kernel_(file_, only_entry(file_)) {}

sim::KernelResult CompiledKernel::launch(const sim::Inputs& inputs, const LaunchOptions& options,
                                         sim::LaunchOptions how) const {
    if (options.blocks < 1 || options.blocks > sim::kMostBlocks) {
        throw std::runtime_error("a launch takes 1 to " + std::to_string(sim::kMostBlocks) + " blocks");
    }
    const auto trace = options.trace.empty()
                           ? nullptr
                           : traces::open_trace(options.trace, *kernel_.sources, file_.chip.clock_mhz);
    const runtime::Guard guard(options.timeout_seconds);
    how.blocks = options.blocks;
    how.inspection = {.schedule = options.schedule, .traps_nan = options.traps_nan};
    how.timeline = trace.get();
    sim::KernelResult result = sim::launch(kernel_, inputs, how).result;
    if (trace) trace->finish(result);
    return result;
}

}  // namespace aicsim::api
