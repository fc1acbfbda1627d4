// The results of a process's launches: printed as they come, and published when it exits.
#pragma once

#include <set>

#include "tools/runtime/options.hpp"

namespace aicsim::runtime {

class Journal {
public:
    // Throws std::runtime_error if a report cannot be created or the baseline cannot be read.
    explicit Journal(const Options& options);

    void add(sim::KernelResult result);
    // Writes the reports, and returns the exit status that the results call for.
    int close();

private:
    void print(sim::KernelResult result);

    const Options& options_;
    sim::Report report_;
    std::optional<sim::KernelResult> first_idle_;
    std::set<std::string> printed_;
};

}  // namespace aicsim::runtime
