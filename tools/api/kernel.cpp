#include <algorithm>
#include <ostream>

#include "sim/launch/launch.hpp"
#include "sim/result_json.hpp"
#include "tools/api/arguments.hpp"
#include "tools/runtime/guard.hpp"
#include "traces/publish.hpp"
#include "traces/text.hpp"
#include "traces/trace.hpp"

namespace aicsim {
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

Result::Finding public_finding(const sim::Finding& finding) {
    Result::Finding copy{
        finding.rule, static_cast<Result::Severity>(finding.severity), finding.message, {}, finding.fix};
    for (const sim::Location& location : finding.locations)
        copy.locations.push_back({location.file, location.line, location.label});
    return copy;
}

void add_timing(Result& result, const models::Timing& timing) {
    result.cycles = timing.cycles;
    result.microseconds = timing.microseconds;
    for (const models::CoreTime& core : timing.cores) {
        for (size_t pipe = 0; pipe < core.pipes.size(); ++pipe) {
            const models::PipeTime& time = core.pipes[pipe];
            if (time.instructions == 0) continue;
            result.pipes.push_back({core.name, std::string(isa::name(static_cast<isa::Pipe>(pipe))),
                                    time.busy, time.stalled, time.instructions});
        }
    }
}

Result public_result(sim::KernelResult launched) {
    sim::Report report{{std::move(launched)}};
    const bool finished = runtime::failure_of(report.kernels.front()).empty();
    traces::apply_policies(report, {});
    const sim::KernelResult& kernel = report.kernels.front();
    Result result{.verdict = static_cast<Result::Verdict>(kernel.verdict()),
                  .reason = kernel.obstacle ? kernel.obstacle->reason : "",
                  .finished = finished,
                  .instructions = kernel.instructions,
                  .text = traces::render_run(kernel, {}),
                  .json = sim::to_json(report)};
    std::ranges::transform(kernel.findings, std::back_inserter(result.findings), public_finding);
    if (kernel.timing) add_timing(result, *kernel.timing);
    return result;
}

}  // namespace

struct Kernel::Compiled {
    explicit Compiled(sim::KernelFile compiled) : file(std::move(compiled)), kernel(file, only_entry(file)) {}

    sim::KernelFile file;
    sim::Kernel kernel;
};

Kernel::Kernel(const std::string& file, const KernelOptions& options) {
    const std::lock_guard lock(runtime::simulator_mutex());
    compiled_ = std::make_shared<Compiled>(compile_file(file, options));
}

Result Kernel::launch(const std::vector<Argument>& arguments, const LaunchOptions& options) const {
    if (options.blocks < 1 || options.blocks > sim::kMostBlocks) {
        throw std::runtime_error("a launch takes 1 to " + std::to_string(sim::kMostBlocks) + " blocks");
    }
    const std::lock_guard lock(runtime::simulator_mutex());
    const sim::Kernel& kernel = compiled_->kernel;
    const api::PlacedArguments placed(kernel.signature, arguments);
    const auto trace = options.trace.empty()
                           ? nullptr
                           : traces::open_trace(options.trace, *kernel.sources, kernel.file.chip.clock_mhz);
    const runtime::Guard guard(options.timeout_seconds);
    const sim::LaunchOptions how{.blocks = options.blocks, .timeline = trace.get()};

    sim::KernelResult result = sim::launch(kernel, placed.inputs(), how).result;
    if (trace) trace->finish(result);
    placed.copy_back();
    return public_result(std::move(result));
}

std::ostream& operator<<(std::ostream& stream, const Result& result) {
    return stream << '\n' << result.text;
}

}  // namespace aicsim
