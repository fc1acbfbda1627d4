// A further run of the same launch or program, to learn something that its first did not show.
#pragma once

#include "models/execution/call_watcher.hpp"
#include "models/timing/timing.hpp"
#include "sim/history/access_history.hpp"
#include "sim/result.hpp"

namespace aicsim::sim {

class RaceListener {
public:
    virtual ~RaceListener() = default;

    // Each time that the two meet, before the later of their steps moves its data.
    virtual void on_race(const Touch& first, const Touch& second, Severity severity) = 0;
};

struct Experiment {
    models::SchedulePolicy* policy = nullptr;
    models::CallWatcher* watcher = nullptr;
    models::Timeline* timeline = nullptr;  // without one it is not timed
    std::vector<models::Observer*> observers;
    std::vector<RaceListener*> listeners;
    bool is_checked = true;  // if not, only races are looked for, and only for listeners
    std::function<void(const models::GlobalMemory&, const models::Outcome&)> at_end;
};

using Rerun = std::function<KernelResult(const Experiment&)>;

}  // namespace aicsim::sim
