// The `aicsim run` that repeats a launch.
#pragma once

#include "sim/launch/settings.hpp"

namespace aicsim::sim {

// Quoted if need be.
std::string shell_word(const std::string& word);

// Quoted for a POSIX shell. It holds every setting that can change a result, but for the ranges.
std::string run_command(const Settings& settings, std::string_view subcommand = "run");

// The same with nothing that `run` finds by itself. `changes` are arguments besides the user's own.
std::string shortest_run_command(const Settings& settings, const Arguments& changes,
                                 std::optional<int> blocks);

}  // namespace aicsim::sim
