// How the software that starts a kernel treats it.
#pragma once

#include "models/execution/task.hpp"

namespace aicsim::sim {

struct Runtime {
    bool drains;               // it waits for the pipes after the entry returns
    bool keeps_cores_running;  // so they need not fetch their code together as a task starts
    // A caller chooses how many blocks to launch, and a kernel should be right for each count. Otherwise each
    // task is cut to its count.
    bool has_free_block_counts;
    bool meets_all_cores = false;  // see models::Task

    [[nodiscard]] models::Task applied_to(models::Task task) const {
        task.is_drained = drains;
        task.meets_all_cores = meets_all_cores;
        return task;
    }
};

// `kernel<<<blocks, nullptr, stream>>>`.
inline constexpr Runtime kAclRuntime{
    .drains = true, .keeps_cores_running = false, .has_free_block_counts = true};

}  // namespace aicsim::sim
