// --record: the launches that really happened, as a launch file.
#pragma once

#include <set>

#include "sim/launch/settings.hpp"

namespace aicsim::sim {

struct Recording {
    std::string section;  // see section_of
    uint64_t instructions = 0;
    std::set<std::string> ground;  // see ground_of
};

// JSON for one launch of a kernel that was built with these settings.
std::string section_of(const Settings& build, const Witness& launch);
// The lines that a launch reached and the findings that it showed.
std::set<std::string> ground_of(const KernelResult& result);

// Both throw std::runtime_error for a file that cannot be written, or that --record did not write.
void check_record_path(const std::string& path);
// Keeps the cheapest launches that cover all the ground, and what the file says of other kernels.
void write_record(const std::string& path, std::vector<Recording> recordings);

}  // namespace aicsim::sim
