// Options that several subcommands take.
#pragma once

#include "sim/launch/settings.hpp"
#include "tools/aicsim/command.hpp"
#include "traces/publish.hpp"

namespace aicsim::tools {

// Those that say how to build and run any kernel, and with them those that choose and launch one.
void add_machine_options(Options& options, sim::Settings& settings);
void add_ascend_c_options(Options& options, sim::Settings& settings);
void add_launch_options(Options& options, sim::Settings& settings);
void add_output_options(Options& options, sim::Arguments& saves, std::string& trace, std::string& dump);
void add_schedule_options(Options& options, sim::Inspection& inspection);
// Those, and --show.
void add_inspection_options(Options& options, sim::Inspection& inspection);
void add_jobs_option(Options& options, const std::string& what, int& jobs);
void add_record_option(Options& options, std::string& path);
void add_report_options(Options& options, traces::Publication& publication);

inline constexpr int kMostJobs = 512;
int usable_processors();
// In MiB.
uint64_t most_of_the_memory();

// All throw std::runtime_error with what was expected.
int64_t parse_integer(const std::string& text, int64_t min, int64_t max);
double parse_positive(const std::string& text);
std::pair<std::string, std::string> parse_assignment(const std::string& text);

}  // namespace aicsim::tools
