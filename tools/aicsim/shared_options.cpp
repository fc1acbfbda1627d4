#include "tools/aicsim/shared_options.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <cmath>

#include "models/execution/system.hpp"
#include "sim/text/number.hpp"
#include "sim/values/reordering.hpp"

namespace aicsim::tools {
namespace {

using Count = Options::Count;
using Text = const std::string&;

constexpr int64_t kMostMebibytes = int64_t{1} << 30;

bool parse_switch(Text text) {
    if (text != "on" && text != "off")
        throw std::runtime_error(fmt::format("`{}` is neither on nor off", text));
    return text == "on";
}

}  // namespace

uint64_t most_of_the_memory() {
    return (static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) >> 20U) * 3 / 4;
}

int usable_processors() {
    cpu_set_t processors;
    return sched_getaffinity(0, sizeof processors, &processors) == 0
               ? std::min(CPU_COUNT(&processors), kMostJobs)
               : 1;
}

int64_t parse_integer(const std::string& text, int64_t min, int64_t max) {
    const auto number = sim::Number::parse(text);
    if (!number || !number->fits(isa::Type::I64) || *number->integer < min || *number->integer > max) {
        throw std::runtime_error(fmt::format("`{}` is not a whole number from {} to {}", text, min, max));
    }
    return *number->integer;
}

double parse_positive(const std::string& text) {
    const auto number = sim::Number::parse(text);
    if (!number || !std::isfinite(number->real) || number->real <= 0) {
        throw std::runtime_error(fmt::format("`{}` is not a positive number", text));
    }
    return number->real;
}

std::pair<std::string, std::string> parse_assignment(const std::string& text) {
    const size_t sign = text.find('=');
    if (sign == 0 || sign == std::string::npos || sign + 1 == text.size()) {
        throw std::runtime_error(fmt::format("`{}` is not of the form NAME=VALUE", text));
    }
    return {text.substr(0, sign), text.substr(sign + 1)};
}

void add_ascend_c_options(Options& options, sim::Settings& settings) {
    options.text(
        "--ascend-c", "DIR",
        "A checkout of asc-devkit, or a toolkit, for kernels in Ascend C (a2a3). Default: ASCEND_HOME_PATH",
        settings.ascend_c);
    options.add("--auto-sync", "on|off",
                "The device compiler's own synchronisation of Ascend C. Default: as the build says, else on",
                Count::Optional, [&](Text text) {
                    settings.auto_sync = parse_switch(text);
                    settings.auto_sync_reason = "given with --auto-sync";
                });
}

void add_machine_options(Options& options, sim::Settings& settings) {
    options.add("--arch", "a2a3|a5",
                "Target. Default: the launch file's, a folder of that name above the kernel, a2a3",
                Count::Optional, [&](Text text) {
                    settings.arch = sim::parse_arch(text);
                    settings.arch_reason = "given with --arch";
                });
    options.text("--chip", "NAME", "A part of the target, such as 910B3, or a JSON file that describes one",
                 settings.chip);
    options.add("--ranks", "N", "The devices to run on, each with a CommContext and a zeroed window",
                Count::Optional,
                [&](Text text) { settings.ranks = parse_integer(text, 1, sim::kMostRanks); });
    options.add("--arg", "NAME=VALUE",
                "A number or a .npy file for a parameter, by name or position. For an invented buffer x: "
                "x.fill=N, x.step=N, x[I]=N, x.int32@OFFSET=N, x.bytes=N, x.shape[I]=N, x=null",
                Count::Any, [&](Text text) { settings.args.push_back(parse_assignment(text)); });
    options.text("--launch", "FILE.json",
                 "Settings for each kernel. Default: the nearest aicsim.json above it", settings.launch_file);
    options.list("-I", "DIR", "A folder to search for headers", settings.include_folders);
    options.list("-D", "NAME[=VALUE]", "A macro to define", settings.defines);
    options.text("--pto-isa", "DIR",
                 "Compile against this checkout of pto-isa, not the built-in headers (a2a3)",
                 settings.pto_isa);
    add_ascend_c_options(options, settings);
    options.add("--witnesses", "on|off|all",
                "Whether to show what races do to the output; on takes those that cost little",
                Count::Optional, [&](Text text) {
                    settings.race_witnesses = text == "all"        ? sim::Witnesses::All
                                              : parse_switch(text) ? sim::Witnesses::Usual
                                                                   : sim::Witnesses::None;
                });
    options.add("--values", "on|off", "Off skips the arithmetic that no branch or address depends on",
                Count::Optional, [&](Text text) { settings.compute_values = parse_switch(text); });
    options.add(
        "--timeout", "SECONDS",
        fmt::format("The time that one kernel or program may run. Default: {}", settings.limits.seconds()),
        Count::Optional, [&](Text text) { settings.limits.timeout = parse_positive(text); });
    options.add("--memory-limit", "MIB", "The memory that one kernel may take", Count::Optional,
                [&](Text text) { settings.limits.mebibytes = parse_integer(text, 1, kMostMebibytes); });
    options.add("--instruction-limit", "N", "The instructions that one launch may run. Default: 2e9",
                Count::Optional, [&](Text text) {
                    settings.limits.instructions = parse_integer(
                        text, 1, static_cast<int64_t>(models::SystemOptions().instruction_limit));
                });
}

void add_launch_options(Options& options, sim::Settings& settings) {
    options.text("--entry", "NAME", "The entry to launch, where there are several", settings.entry);
    options.add("--core", "vector|cube|mixed", "The cores to run on. Default: inferred from the source",
                Count::Optional, [&](Text text) { settings.core = sim::parse_core(text); });
    options.add("--blocks", "N", "The block count, as in <<<N>>>. Default: 1", Count::Optional,
                [&](Text text) { settings.blocks = parse_integer(text, 1, sim::kMostBlocks); });
    options.flag("--advise", "Also look for flags and barriers that can go or be narrowed", settings.advise);
    add_machine_options(options, settings);
}

void add_output_options(Options& options, sim::Arguments& saves, std::string& trace, std::string& dump) {
    options.add("--save", "NAME=FILE.npy", "Write a buffer after the run", Options::Count::Any,
                [&](const std::string& text) { saves.push_back(parse_assignment(text)); });
    options.text("--trace", "FILE", "Write a Perfetto trace: FILE.json or FILE.pftrace", trace);
    options.text("--dump", "FILE", "Write each instruction's line, pipe, flags and bytes as JSON lines",
                 dump);
}

void add_schedule_options(Options& options, sim::Inspection& inspection) {
    options.add("--schedule", "worst|SEED",
                "Compute values in the legal order that does most harm, or in a seeded one", Count::Optional,
                [&](Text text) { sim::Reordering::check_name(inspection.schedule = text); });
    options.add("--trap", "nan", "Report the first instruction that makes a NaN or an infinity",
                Count::Optional, [&](Text text) {
                    if (text != "nan")
                        throw std::runtime_error(fmt::format("only nan can be trapped, not `{}`", text));
                    inspection.traps_nan = true;
                });
}

void add_inspection_options(Options& options, sim::Inspection& inspection) {
    add_schedule_options(options, inspection);
    options.list("--show", "[FILE:]LINE", "Print the tiles of that line's instruction after it has run",
                 inspection.shown_lines);
    options.text("--show-core", "NAME", "Only on this core, such as AIV0", inspection.shown_core);
    options.add("--show-trip", "N", "Only the N-th time that a core runs the line, counting from 0",
                Count::Optional,
                [&](Text text) { inspection.shown_trip = parse_integer(text, 0, INT64_MAX); });
    options.text("--show-save", "DIR", "Also save each of those tiles there, as a .npy file",
                 inspection.shown_folder);
}

void add_jobs_option(Options& options, const std::string& what, int& jobs) {
    options.add("-j,--jobs", "N", what + " at once. Default: one for each processor", Count::Optional,
                [&](Text text) { jobs = static_cast<int>(parse_integer(text, 1, kMostJobs)); });
}

void add_record_option(Options& options, std::string& path) {
    options.text("--record", "FILE.json", "Write the launches as a launch file, for `check` to start from",
                 path);
}

void add_report_options(Options& options, traces::Publication& publication) {
    options.text("--json", "FILE", "Write the report as JSON; - is standard output", publication.json);
    options.text("--sarif", "FILE", "Write the report as SARIF", publication.sarif);
    options.text("--junit", "FILE", "Write the report as JUnit XML", publication.junit);
    options.text("--html", "FILE", "Write the report as one page that needs no network", publication.html);
    options.text("--baseline", "FILE", "Fail only on what this JSON report lacks", publication.baseline);
    options.flag("--all-warnings", "Print in full the warnings that working kernels rely on",
                 publication.all_warnings);
    options.flag("--strict", "Count warnings as errors", publication.strict);
    options.flag("--allow-incomplete", "List kernels that cannot be judged, but do not fail on them",
                 publication.allow_incomplete);
}

}  // namespace aicsim::tools
