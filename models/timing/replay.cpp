#include "models/timing/replay.hpp"

namespace aicsim::models {

Replay::Replay(const Chip& of_chip, Recorder& from, Timeline* to)
    : chip(of_chip), recorder(from), timeline(to) {
    if (timeline == nullptr) return;
    gm_gauge.emplace(Counter(*timeline, {}, "GM GB/s"), chip.clock_mhz);
    hbm_gauge.emplace(Counter(*timeline, {}, "HBM GB/s"), chip.clock_mhz);
}

}  // namespace aicsim::models
