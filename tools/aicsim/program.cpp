// aicsim program: an orchestration and every task that it submits.
#include <fmt/format.h>

#include <filesystem>

#include "models/json_file.hpp"
#include "sim/compile/own_headers.hpp"
#include "sim/compile/process.hpp"
#include "sim/compile/simpler_checkout.hpp"
#include "sim/dump.hpp"
#include "sim/explore/run_command.hpp"
#include "sim/launch/build_folder.hpp"
#include "sim/launch/record_file.hpp"
#include "sim/launch/watchdog.hpp"
#include "sim/launch/worker.hpp"
#include "sim/program/program_run.hpp"
#include "tools/aicsim/shared_options.hpp"
#include "traces/trace.hpp"

namespace aicsim::tools {
namespace {

constexpr double kUsualProgramSeconds = 1800;

constexpr const char* kProgramExamples = R"(Examples:
  aicsim program build_output/decode --trace decode.pftrace
  aicsim program build_output/decode --arg x=x.npy --save out=out.npy
  aicsim program build_output/decode --task 17)";

// kernel_config.py is Python, so Python reads it.
std::string describe_build_folder(const std::filesystem::path& folder) {
    if (!std::filesystem::is_regular_file(folder / "kernel_config.py"))
        throw std::runtime_error("it has no kernel_config.py; name the build folder that holds one");
    const std::optional<std::string> python = sim::find_program("python3");
    if (!python)
        throw std::runtime_error("python3 is needed to read kernel_config.py, and is not on the PATH");
    const auto reader =
        std::filesystem::path(sim::own_library()).parent_path() / "aicsim/python/aicsim/build_folder.py";
    const sim::ProcessResult result =
        sim::run_process({*python, "-I", "-B", reader, std::filesystem::absolute(folder)});
    if (!result.succeeded)
        throw std::runtime_error(result.output.substr(0, result.output.find_last_not_of('\n') + 1));
    return result.output;
}

sim::ProgramDescription read_description(const std::filesystem::path& path) {
    try {
        if (!std::filesystem::exists(path)) throw std::runtime_error("there is no such folder or file");
        if (path.extension() == ".json")
            return sim::ProgramDescription::parse(models::read_json_text(path, models::kLargestSettingsMib),
                                                  path.parent_path());
        const std::filesystem::path folder =
            path.filename() == "kernel_config.py" ? path.parent_path() / "." : path;
        return sim::ProgramDescription::parse(describe_build_folder(folder), folder);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", path.string(), error.what()));
    }
}

class RunProgram : public Command {
public:
    void describe(Options& options) override {
        settings_.limits.mebibytes = most_of_the_memory();
        settings_.limits.usual_seconds = kUsualProgramSeconds;
        options.text("PATH", "", "A PyPTO build folder, or a program that pytest --aicsim has recorded",
                     settings_.file, Options::Count::One);
        add_machine_options(options, settings_);
        options.text("--simpler", "DIR",
                     "The checkout whose headers to use. Default: the one above PATH, else built-in ones",
                     settings_.simpler);
        options.add("--task", "N", "Check and time this task alone, on what the tasks before it leave",
                    Options::Count::Optional,
                    [&](const std::string& text) { task_ = parse_integer(text, 0, INT32_MAX); });
        options.add("--rank", "N", "The rank of that task. Default: 0", Options::Count::Optional,
                    [&](const std::string& text) {
                        rank_ = static_cast<int>(parse_integer(text, 0, sim::kMostRanks - 1));
                    });
        options.add("--without-edge", "A=B",
                    "Leave out the dependency of task B on task A, to see whether it is needed",
                    Options::Count::Any, [&](const std::string& text) {
                        const auto [from, to] = parse_assignment(text);
                        options_.dropped_edges.emplace(parse_integer(from, 0, INT32_MAX),
                                                       parse_integer(to, 0, INT32_MAX));
                    });
        add_output_options(options, options_.saves, trace_, dump_);
        options.text("--records", "DIR",
                     "Write deps.json and the swimlane records that simpler's viewers read",
                     options_.records_folder);
        add_jobs_option(options, "Files to compile", jobs_);
        add_inspection_options(options, settings_.inspection);
        add_record_option(options, options_.record);
        add_report_options(options, publication_);
    }

    int execute() override {
        traces::check_paths(publication_);
        traces::reserve_standard_output(publication_);
        sim::check_record_path(options_.record);
        if (task_ && !options_.record.empty())
            throw std::runtime_error("--record takes the whole program, and no --task");
        if (rank_ && !task_)
            throw std::runtime_error(
                "--rank says whose --task is meant; --ranks gives the number of devices");
        if (task_) options_.only_task = {*task_, {}, rank_.value_or(0)};
        if (!publication_.html.empty()) settings_.inspection.slices_drawn = sim::kSlicesOfOnePicture;
        options_.inspection = settings_.inspection;
        options_.command = sim::run_command(settings_, "program");
        const sim::ProgramDescription description = read_description(settings_.file);
        add_defaults(description);
        sim::Worker worker([&] { return std::vector{run(description)}; }, sim::blank_result(settings_),
                           settings_.limits);
        return traces::publish_run({worker.finish()}, publication_);
    }

private:
    void add_defaults(const sim::ProgramDescription& description) {
        settings_.simpler_runtime = description.runtime;
        if (settings_.simpler.empty()) settings_.simpler = description.simpler;
        if (!settings_.simpler.empty() && !sim::is_simpler_checkout(settings_.simpler))
            throw std::runtime_error(
                settings_.simpler +
                " is no checkout of simpler: it has no src/common/task_interface/tensor.h");
        if (settings_.simpler.empty()) settings_.simpler = sim::simpler_checkout_above(settings_.file);
        if (settings_.arch) return;
        const sim::ChipProgram& first = description.programs.front();
        const sim::Settings found =
            sim::with_defaults({.file = first.kernels.empty() ? first.file : first.kernels.front().file});
        const sim::Settings of_folder =
            found.is_arch_assumed ? sim::with_defaults({.file = first.file}) : found;
        const bool is_stated = description.arch && (of_folder.is_arch_assumed || !description.calls.empty());
        settings_.arch = is_stated ? description.arch : of_folder.arch;
        settings_.arch_reason = is_stated ? "the program says so" : of_folder.arch_reason;
    }

    sim::KernelResult run(const sim::ProgramDescription& description) {
        sim::LoadedProgram program(description, settings_, jobs_);
        const auto trace =
            trace_.empty() ? nullptr : traces::open_trace(trace_, *program.sources, program.chip.clock_mhz);
        const auto dump = sim::open_dump(dump_);
        options_.timeline = trace.get();
        options_.dump = dump.get();
        sim::start_watchdog(settings_.limits);
        sim::KernelResult result = sim::run_program(program, options_);
        sim::stop_watchdog();
        sim::cite_generators(result);
        if (trace) trace->finish(result);
        if (dump) dump->close();
        return result;
    }

    sim::Settings settings_;
    sim::ProgramOptions options_;
    std::optional<uint64_t> task_;
    std::optional<int> rank_;
    std::string trace_, dump_;
    int jobs_ = usable_processors();
    traces::Publication publication_;
};

const CommandRegistration kRegistered{{"program",
                                       "Run a whole simpler program: findings by task, then one timeline",
                                       kProgramExamples, make_command<RunProgram>}};

}  // namespace
}  // namespace aicsim::tools
