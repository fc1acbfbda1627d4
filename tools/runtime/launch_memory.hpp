// Makes GM of what a launch's pointers point to, for as long as the launch lasts.
#pragma once

#include <map>
#include <vector>

#include "models/global_memory.hpp"

namespace aicsim::runtime {

class LaunchMemory {
public:
    // An allocation takes the name of the lowest pointer into it. A pointer into the host's own memory, such
    // as a NumPy array, becomes a buffer of unknown size. A program that has device memory should pass no
    // such pointer.
    LaunchMemory(models::GlobalMemory& gm, const std::map<uint64_t, std::string>& pointers,
                 bool has_device_memory);
    ~LaunchMemory();
    LaunchMemory(const LaunchMemory&) = delete;
    LaunchMemory& operator=(const LaunchMemory&) = delete;

private:
    models::GlobalMemory& gm_;
    std::vector<uint64_t> borrowed_;
};

}  // namespace aicsim::runtime
