// aicsim run: one launch.
#include "sim/check/kernel_check.hpp"
#include "sim/launch/worker.hpp"
#include "tools/aicsim/fix_option.hpp"
#include "tools/aicsim/shared_options.hpp"
#include "tools/aicsim/single_run.hpp"

namespace aicsim::tools {
namespace {

constexpr const char* kRunExamples = R"(Examples:
  aicsim run add.cpp
  aicsim run add.cpp --arg n=4096 --blocks 8 --trace add.pftrace
  aicsim run add.cpp --arg x=x.npy --arg out=zeros.npy --save out=result.npy
  aicsim run norm.cpp --trap nan --show 31 --html norm.html)";

class Run : public Command {
public:
    void describe(Options& options) override {
        settings_.limits.mebibytes = most_of_the_memory();
        options.text("KERNEL", "", "The kernel's source file", settings_.file, Options::Count::One);
        add_launch_options(options, settings_);
        add_inspection_options(options, settings_.inspection);
        options.flag("--for-debugger", "Keep every variable, and run in this process with no time limit",
                     settings_.is_for_debugger);
        add_output_options(options, files_.saves, files_.trace, files_.dump);
        add_report_options(options, publication_);
        add_fix_option(options, fix_);
    }

    int execute() override {
        traces::check_paths(publication_);
        traces::reserve_standard_output(publication_);
        settings_ = resolved_for_run(settings_);
        if (fix_) fix();
        if (!publication_.html.empty()) settings_.inspection.slices_drawn = sim::kSlicesOfOnePicture;
        const auto job = [this] { return run_once(settings_, files_); };
        const sim::KernelResult blank = sim::blank_result(settings_);
        return traces::publish_run(
            {settings_.is_for_debugger ? sim::attempt(job, blank)
                                       : sim::Worker(job, blank, settings_.limits).finish()},
            publication_);
    }

private:
    void fix() const {
        sim::Settings settings = settings_;
        settings.inspection = {};
        if (publication_.strict) settings.repairs = sim::Repairs::WarningsToo;
        apply_and_announce(sim::check_isolated(settings));
    }

    sim::Settings settings_;
    RunFiles files_;
    bool fix_ = false;
    traces::Publication publication_;
};

const CommandRegistration kRegistered{
    {"run", "Launch a kernel once: findings, then time per pipe", kRunExamples, make_command<Run>}};

}  // namespace
}  // namespace aicsim::tools
