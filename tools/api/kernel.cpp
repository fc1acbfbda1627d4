#include <algorithm>
#include <ostream>

#include "sim/result_json.hpp"
#include "tools/api/arguments.hpp"
#include "tools/api/compiled_kernel.hpp"
#include "tools/runtime/guard.hpp"
#include "traces/publish.hpp"
#include "traces/text.hpp"

namespace aicsim {
namespace {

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

struct Kernel::Compiled : api::CompiledKernel {
    using CompiledKernel::CompiledKernel;
};

Kernel::Kernel(const std::string& file, const KernelOptions& options) {
    const std::lock_guard lock(runtime::simulator_mutex());
    compiled_ = std::make_shared<Compiled>(file, options);
}

Result Kernel::launch(const std::vector<Argument>& arguments, const LaunchOptions& options) const {
    const std::lock_guard lock(runtime::simulator_mutex());
    const api::PlacedArguments placed(compiled_->kernel().signature, arguments);
    sim::KernelResult result = compiled_->launch(placed.inputs(), options);
    placed.copy_back();
    return public_result(std::move(result));
}

std::ostream& operator<<(std::ostream& stream, const Result& result) {
    return stream << '\n' << result.text;
}

}  // namespace aicsim
