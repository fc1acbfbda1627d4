// What the C++ and the C interface share: a kernel that runs in the caller's process.
#pragma once

#include "aicsim/aicsim.hpp"
#include "sim/launch/launch.hpp"

namespace aicsim::api {

// Both throw std::runtime_error with the cause. Hold simulator_mutex().
class CompiledKernel {
public:
    CompiledKernel(const std::string& file, const KernelOptions& options);

    [[nodiscard]] const sim::Kernel& kernel() const { return kernel_; }
    [[nodiscard]] sim::KernelResult launch(const sim::Inputs& inputs, const LaunchOptions& options,
                                           sim::LaunchOptions how = {}) const;

private:
    sim::KernelFile file_;
    sim::Kernel kernel_;
};

}  // namespace aicsim::api
