// One line on the terminal that says how far `check` has come. Elsewhere it prints nothing.
#pragma once

#include <array>

#include "sim/result.hpp"

namespace aicsim::tools {

class Progress {
public:
    explicit Progress(size_t files);
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void add_file(const std::vector<sim::KernelResult>& kernels);

private:
    void show() const;

    bool is_shown_;
    size_t files_, done_ = 0;
    std::array<size_t, 3> verdicts_{};
};

}  // namespace aicsim::tools
