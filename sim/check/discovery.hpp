// From the paths that a user names to the files that may be kernels.
#pragma once

#include "sim/launch/launch_file.hpp"

namespace aicsim::sim {

struct Assignment {
    Settings settings;
    bool is_named = false;  // so it is an error if it is no kernel
};

// In order of path, each file once and each pair once. Throws std::runtime_error for a mistake in a launch
// file or a folder that cannot be read.
std::vector<Assignment> discover(const std::vector<std::string>& paths, SettingsResolver& resolver);

// After `discover`: a warning for each section of a launch file that matches no file.
std::vector<std::string> idle_sections(const SettingsResolver& resolver);

// Every `count`-th assignment.
std::vector<Assignment> share_of(std::vector<Assignment> assignments, const Shard& shard);

}  // namespace aicsim::sim
