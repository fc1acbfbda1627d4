// Checks many files side by side, each in a process of its own.
#pragma once

#include <functional>

#include "sim/check/discovery.hpp"

namespace aicsim::sim {

// Called as each task ends, with its results: none for a file that is no kernel.
using TaskDone = std::function<void(const Task&, const std::vector<KernelResult>&)>;

// The results of each task, in the order of the tasks.
std::vector<std::vector<KernelResult>> check_all(const std::vector<Task>& tasks, int jobs,
                                                 const TaskDone& done);

}  // namespace aicsim::sim
