// Says on standard error how far `check` has come: in one line that a terminal rewrites, and elsewhere in a
// few lines that are the same on every run.
#pragma once

#include <array>

#include "sim/check/discovery.hpp"

namespace aicsim::tools {

class Progress {
public:
    Progress(std::string_view activity, const std::vector<sim::Assignment>& tasks);
    ~Progress() { hide(); }
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    // In the order of the tasks.
    void add_file(const std::vector<sim::KernelResult>& kernels);
    // Until the next file, so that something else can be printed.
    void hide() const;

private:
    void show() const;

    std::string_view activity_;
    const std::vector<sim::Assignment>& tasks_;
    bool rewrites_;
    size_t done_ = 0;
    std::array<size_t, 3> verdicts_{};
};

}  // namespace aicsim::tools
