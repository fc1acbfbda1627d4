// Options that several subcommands take.
#pragma once

#include "sim/launch/settings.hpp"
#include "tools/aicsim/command.hpp"
#include "traces/publish.hpp"

namespace aicsim::tools {

void add_launch_options(Options& options, sim::Settings& settings);
void add_report_options(Options& options, traces::Publication& publication);

// All throw std::runtime_error with what was expected.
int64_t parse_integer(const std::string& text, int64_t min, int64_t max);
double parse_positive(const std::string& text);
std::pair<std::string, std::string> parse_assignment(const std::string& text);

}  // namespace aicsim::tools
