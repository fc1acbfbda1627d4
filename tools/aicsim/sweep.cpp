// aicsim sweep: one launch for each combination of values, and one table of them all.
#include <fmt/format.h>
#include <unistd.h>

#include "sim/launch/muted_output.hpp"
#include "sim/launch/worker.hpp"
#include "sim/output_file.hpp"
#include "tools/aicsim/shared_options.hpp"
#include "tools/aicsim/single_run.hpp"
#include "tools/aicsim/variants.hpp"
#include "traces/sweep_table.hpp"

namespace aicsim::tools {
namespace {

constexpr const char* kSweepExamples =
    R"(NAME is an argument, blocks, chip or a macro. Write --vary=-DNAME=... if a parameter has the macro's name.

Examples:
  aicsim sweep add.cpp --arg n=65536 --vary blocks=1,8,48
  aicsim sweep gemm.cpp --vary TILE_M=64,128 --vary TILE_K=64,256 --csv tiles.csv)";

// By time, since chips differ in their clocks.
void mark_fastest(std::vector<sim::KernelResult>& results) {
    sim::KernelResult* fastest = nullptr;
    for (sim::KernelResult& result : results) {
        if (result.verdict() != sim::Verdict::Clean || !result.timing) continue;
        if (fastest == nullptr || result.timing->microseconds < fastest->timing->microseconds)
            fastest = &result;
    }
    if (fastest != nullptr) fastest->is_fastest = true;
}

class Sweep : public Command {
public:
    void describe(Options& options) override {
        options.text("KERNEL", "", "The kernel's source file", settings_.file, Options::Count::One);
        options.add("--vary", "NAME=A,B,...", "The values to try", Options::Count::AtLeastOne,
                    [&](const std::string& text) { axes_.push_back(Axis::parse(text)); });
        add_launch_options(options, settings_);
        add_jobs_option(options, "Variants to run", jobs_);
        options.text("--csv", "FILE", "Write the table as CSV", csv_);
        add_report_options(options, publication_);
    }

    int execute() override {
        traces::check_paths(publication_);
        if (!csv_.empty()) sim::OutputFile::check_writable(csv_);
        traces::reserve_standard_output(publication_);
        if (!publication_.html.empty()) settings_.inspection.slices_drawn = sim::kSlicesOfManyPictures;
        sim::Report report{run_all(variants_of(settings_, axes_))};
        // Variants are the same kernel, so each has the whole baseline.
        for (sim::KernelResult& result : report.kernels) {
            sim::Report one{{std::move(result)}};
            traces::apply_policies(one, publication_);
            result = std::move(one.kernels.front());
        }
        mark_fastest(report.kernels);
        fmt::print("{}", traces::render_sweep(report, traces::TextStyle::for_descriptor(STDOUT_FILENO)));
        if (!csv_.empty()) sim::OutputFile::save(csv_, traces::sweep_to_csv(report));
        return traces::write_reports(report, publication_);
    }

private:
    [[nodiscard]] std::vector<sim::KernelResult> run_all(const std::vector<Variant>& variants) const {
        std::vector<sim::KernelResult> results(variants.size());
        std::map<size_t, sim::Worker> workers;
        for (size_t next = 0; next < variants.size() || !workers.empty();) {
            for (; next < variants.size() && std::ssize(workers) < jobs_; ++next) {
                const sim::Settings settings = resolved_for_run(variants[next].settings);
                const auto job = [&] {
                    const sim::MutedOutput muted;
                    return run_once(settings, {});
                };
                workers.try_emplace(next, job, sim::blank_result(settings), settings.limits);
            }
            for (const size_t ready : sim::wait_for_news(workers)) {
                if (workers.at(ready).receive()) continue;
                results[ready] = std::move(workers.at(ready).finish().front());
                results[ready].variant = variants[ready].values;
                workers.erase(ready);
            }
        }
        return results;
    }

    sim::Settings settings_;
    std::vector<Axis> axes_;
    int jobs_ = usable_processors();
    std::string csv_;
    traces::Publication publication_;
};

const CommandRegistration kRegistered{
    {"sweep", "Launch a kernel with each combination of some values, and compare them", kSweepExamples,
     make_command<Sweep>}};

}  // namespace
}  // namespace aicsim::tools
