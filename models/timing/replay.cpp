#include "models/timing/replay.hpp"

namespace aicsim::models {

Replay::Replay(const Chip& of_chip, Recorder& from, Timeline* to)
    : chip(of_chip), recorder(from), timeline(to) {
    if (timeline == nullptr) return;
    gm_gauge.emplace(Counter(*timeline, {}, "GM GB/s"), chip.clock_mhz);
    hbm_gauge.emplace(Counter(*timeline, {}, "HBM GB/s"), chip.clock_mhz);
}

TaskTime& Replay::time_of(TaskId id) {
    const auto [known, is_new] = tasks.try_emplace(id);
    const Task& task = recorder.system().task(id);
    if (is_new) known->second.actors_left = int64_t{task.blocks} * isa::cores_per_block(task.kind);
    return known->second;
}

}  // namespace aicsim::models
