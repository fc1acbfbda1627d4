// One simulation of a host program's launch, or of several that wait for each other.
#pragma once

#include "tools/runtime/operation.hpp"

namespace aicsim::runtime {

class Device;

struct LaunchRun {
    sim::KernelResult result;
    std::string section;  // for --record
    bool was_undone = false;
};

// Fills in the footprints. With `may_undo`, a run that ends in waiting for another kernel leaves no trace in
// GM.
LaunchRun run_launches(Device& device, const std::vector<OperationPtr>& launches, bool may_undo);

}  // namespace aicsim::runtime
