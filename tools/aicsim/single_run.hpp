// One launch of a kernel, as `run` and `sweep` make it.
#pragma once

#include "sim/launch/settings.hpp"

namespace aicsim::tools {

struct RunFiles {
    sim::Arguments saves;
    std::string trace, dump;
};

// With the launch file applied. If that names several entries, the user is asked to choose as if it named
// none.
sim::Settings resolved_for_run(const sim::Settings& command_line);

// In this process, which a kernel may take down. Throws what compiling throws.
std::vector<sim::KernelResult> run_once(const sim::Settings& settings, const RunFiles& files);

}  // namespace aicsim::tools
