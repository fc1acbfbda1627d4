// The timed model of a system, in a SystemC context of its own.
#pragma once

#include <mutex>

#include "models/timing/device_module.hpp"
#include "models/timing/dispatcher.hpp"

namespace aicsim::models {

// SystemC elaborates once in each context, and has one current context for the process.
class SimulationContext {
public:
    SimulationContext();
    ~SimulationContext();
    SimulationContext(const SimulationContext&) = delete;
    SimulationContext& operator=(const SimulationContext&) = delete;

private:
    static inline std::mutex mutex_;
    std::lock_guard<std::mutex> lock_{mutex_};
    sc_core::sc_simcontext* outer_ = sc_core::sc_curr_simcontext;
    std::unique_ptr<sc_core::sc_simcontext> own_ = std::make_unique<sc_core::sc_simcontext>();
};

class TimedSystem {
public:
    // The system must not have advanced yet. If it takes one task, that must have been submitted.
    TimedSystem(System& system, const Chip& chip, Timeline* timeline = nullptr,
                const GmFactory& make_gm = {});

    // Advances the system until nothing can move. More tasks may follow.
    void run();
    [[nodiscard]] uint64_t end_of(TaskId task) const {
        return dispatcher_->schedule().tasks.at(isa::index_of(task)).end;
    }
    [[nodiscard]] Traffic traffic() const;
    // It comes last.
    Timing finish();

private:
    SimulationContext context_;
    Recorder recorder_;
    Replay replay_;
    std::deque<DeviceModule> devices_;
    std::optional<Dispatcher> dispatcher_;
};

}  // namespace aicsim::models
