// The results of a process's launches: printed as they come, and published when it exits. Under `aicsim exec`
// and `pytest --aicsim` they are handed on at once instead.
#pragma once

#include <set>

#include "tools/runtime/options.hpp"

namespace aicsim::runtime {

class Journal {
public:
    // Throws std::runtime_error if a report cannot be created or the baseline cannot be read.
    explicit Journal(Options options);

    // Whether `add` wants the launch's section for --record.
    [[nodiscard]] static bool records();
    void add(sim::KernelResult result, const std::string& section = {});
    // Of a launch that has been put off. It stands if the process ends without a word.
    void add_for_now(const sim::KernelResult& result);
    void withdraw_those_for_now();
    // The parent's results and report files are not the child's.
    void begin_in_child();
    // Writes the reports, and returns the exit status that the results call for.
    int close();

private:
    void print(sim::KernelResult result);

    Options options_;
    sim::Report report_;
    std::optional<sim::KernelResult> first_idle_;
    std::set<std::string> printed_;
    bool has_some_for_now_ = false;
};

}  // namespace aicsim::runtime
