// aicsim run: one launch.
#include "sim/advice/advice.hpp"
#include "sim/check/kernel_check.hpp"
#include "sim/check/recorded_check.hpp"
#include "sim/dump.hpp"
#include "sim/explore/busy_start.hpp"
#include "sim/explore/evidence.hpp"
#include "sim/explore/slot_use.hpp"
#include "sim/fix/proposals.hpp"
#include "sim/launch/build_folder.hpp"
#include "sim/launch/launch.hpp"
#include "sim/launch/launch_file.hpp"
#include "sim/launch/muted_output.hpp"
#include "sim/launch/watchdog.hpp"
#include "sim/launch/worker.hpp"
#include "sim/launch/wrappers.hpp"
#include "tools/aicsim/fix_option.hpp"
#include "tools/aicsim/shared_options.hpp"
#include "traces/trace.hpp"

namespace aicsim::tools {
namespace {

constexpr const char* kRunExamples = R"(Examples:
  aicsim run add.cpp
  aicsim run add.cpp --arg n=4096 --blocks 8 --trace add.pftrace
  aicsim run add.cpp --arg x=x.npy --arg out=zeros.npy --save out=result.npy)";

class Run : public Command {
public:
    void describe(Options& options) override {
        settings_.limits.mebibytes = most_of_the_memory();
        options.text("KERNEL", "", "The kernel's source file", settings_.file, Options::Count::One);
        add_launch_options(options, settings_);
        add_output_options(options, saves_, trace_, dump_);
        add_report_options(options, publication_);
        add_fix_option(options, fix_);
    }

    int execute() override {
        traces::check_paths(publication_);
        traces::reserve_standard_output(publication_);
        const std::vector<sim::Settings> choices = sim::SettingsResolver(settings_).resolve(settings_.file);
        settings_ = choices.front();
        // With several in the launch file, the user is asked to choose as if it named none.
        if (choices.size() > 1) settings_.entry.clear();
        if (fix_) fix();
        sim::Worker worker([this] { return run_file(); }, sim::blank_result(settings_), settings_.limits);
        return traces::publish_run({worker.finish()}, publication_);
    }

private:
    void fix() const {
        sim::Settings settings = settings_;
        if (publication_.strict) settings.repairs = sim::Repairs::WarningsToo;
        apply_and_announce(sim::check_isolated(settings));
    }

    [[nodiscard]] std::vector<sim::KernelResult> run_file() const {
        const sim::KernelFile file = sim::KernelFile::compile(settings_);
        const sim::Wrappers wrappers(file.settings);
        sim::start_watchdog(settings_.limits);
        const std::vector<sim::CoreEntries> entries = file.entries();
        if (entries.size() > 1) {
            throw std::runtime_error("several entries: choose one of " + sim::list_names(entries) +
                                     " with --entry");
        }
        sim::KernelFile wrapped = wrappers.applied_to(file, entries.front());
        const auto recorded = sim::recorded_launches(file.settings, entries.front().all().front()->name);
        if (!recorded.empty() && file.settings.args.empty())
            wrapped.settings = sim::with_inputs_of(recorded.front(), wrapped.settings);
        const auto run = [&] {
            return std::vector{run_entry(sim::with_slots_as_used(sim::Kernel(wrapped, entries.front())))};
        };
        return sim::attempt(run, file.blank_result(entries.front()));
    }

    [[nodiscard]] sim::KernelResult run_entry(const sim::Kernel& kernel) const {
        return run_from(kernel, sim::Space(kernel.signature, kernel.file.settings), true);
    }

    [[nodiscard]] sim::KernelResult run_from(const sim::Kernel& kernel, const sim::Space& space,
                                             bool may_start_again) const {
        auto trace = trace_.empty() ? nullptr
                                    : traces::open_trace(trace_, *kernel.sources, kernel.file.chip.clock_mhz);
        auto dump = sim::open_dump(dump_);
        const sim::Inputs inputs = space.inputs({});
        sim::Launched launched =
            sim::launch(kernel, inputs, {.timeline = trace.get(), .dump = dump.get(), .saves = saves_});
        std::optional<sim::MutedOutput> muted(std::in_place);
        if (may_start_again && sim::needs_better_start(launched)) {
            if (const auto busy = sim::find_busy_start(kernel, space, launched)) {
                muted.reset();
                trace.reset();
                dump.reset();
                return run_from(kernel, *busy, false);
            }
        }
        sim::weigh_findings(kernel, space, launched.result);
        sim::find_causes(kernel, space, launched.result);
        const sim::AdvisedLaunch advised{inputs, launched.result.blocks};
        if (settings_.advise) sim::add_advice(launched.result, kernel, {&advised, 1});
        muted.reset();
        sim::stop_watchdog();
        sim::cite_generators(launched.result);
        if (trace) trace->finish(launched.result);
        if (dump) dump->close();
        return std::move(launched.result);
    }

    sim::Settings settings_;
    sim::Arguments saves_;
    std::string trace_;
    std::string dump_;
    bool fix_ = false;
    traces::Publication publication_;
};

const CommandRegistration kRegistered{
    {"run", "Launch a kernel once: findings, then time per pipe", kRunExamples, make_command<Run>}};

}  // namespace
}  // namespace aicsim::tools
