// What the units of a timed model share.
#pragma once

#include <systemc>

#include "models/timing/critical_path.hpp"
#include "models/timing/gauges.hpp"
#include "models/timing/recorder.hpp"
#include "models/timing/signal_hub.hpp"
#include "models/timing/transaction.hpp"

namespace aicsim::models {

class Dispatcher;

struct Replay {
    Replay(const Chip& of_chip, Recorder& from, Timeline* to);

    const Chip& chip;
    const Costs& costs = *chip.costs;
    Recorder& recorder;
    Timeline* timeline;
    CriticalPath path{timeline != nullptr};
    uint32_t issue_cycles = whole_cycles(costs.scalar.issue);
    uint32_t flag_cycles = whole_cycles(costs.sync.flag);
    uint32_t cross_core_cycles = whole_cycles(costs.sync.cross_core);
    std::map<Stall, uint64_t> stalls;
    // By device.
    std::map<int, SharedPort> block_starts;
    std::map<int, SignalHub> signal_hubs;
    double l1_conflict_cycles = 0;
    std::optional<BandwidthGauge> gm_gauge, hbm_gauge;
    Dispatcher* dispatcher = nullptr;  // none for a system that takes one task
    std::exception_ptr failure;
};

// One flag of a pair of pipes. `set_flag` notifies the event, and `wait_flag` waits for it.
struct Flag {
    // A unit may run ahead of the one that it signals, so each set keeps its own time.
    TokenQueue<Token> sets;
    sc_core::sc_event event;
    bool is_awaited = false;
};

// What the units of one core share.
struct CoreParts {
    Replay& replay;
    CoreAgenda& agenda;
    // Made on first use, as a kernel uses few of them.
    std::vector<std::unique_ptr<Flag>> flags;
    Backlog* backlog = nullptr;  // of the block that it is in

    Flag& flag(size_t number) {
        return flags[number] ? *flags[number] : *(flags[number] = std::make_unique<Flag>());
    }
};

}  // namespace aicsim::models
