// The runtime's scheduler: it hands each block of a task to the first core that is free once the task's
// dependencies have ended. The executor has placed the blocks too, but it knows no times.
#pragma once

#include <queue>

#include "models/execution/device.hpp"
#include "models/execution/task_queues.hpp"
#include "models/timing/profile.hpp"
#include "models/timing/replay.hpp"

namespace aicsim::models {

class Dispatcher : public sc_core::sc_module, public Sleeper {
public:
    SC_HAS_PROCESS(Dispatcher);
    Dispatcher(const sc_core::sc_module_name& name, Replay& replay);

    // In order of their numbers.
    void attach(int device, CoreAgenda& agenda, Sleeper& scalar_unit);
    void wake() override { due_.notify(sc_core::SC_ZERO_TIME); }
    // The core's block will have drained at that cycle.
    void release(const CoreAgenda& agenda, uint64_t cycle);

    [[nodiscard]] const Schedule& schedule() const { return schedule_; }
    Schedule take_schedule();

private:
    struct Seat {
        CoreAgenda* agenda;
        Sleeper* scalar_unit;
        bool is_free = true;
        std::optional<size_t> span;  // of its latest block
        Schedule::Cause cause;       // of the start of that task's first block here
    };
    struct Chip {
        std::array<std::vector<Seat>, 2> seats;  // by kind of core
        TaskQueues queues;
    };
    struct Progress {
        std::vector<TaskId> dependents;
        size_t awaited = 0;
        int blocks_placed = 0;
        int64_t cores_left = 0;
        bool has_ended = false;
        Schedule::Cause ready;
    };
    // A core comes free, or else a task ends.
    struct Event {
        uint64_t cycle;
        TaskId task;
        std::optional<size_t> span;

        auto operator<=>(const Event&) const = default;
    };

    void step();
    void dispatch();
    void learn_of_tasks();
    void make_ready(TaskId id);
    bool place(TaskId id);
    [[nodiscard]] bool is_free(Chip& chip, Place place) const;
    void start(TaskId id, std::list<Backlog> block, Place place, int among_starting);
    void free_core(size_t number);
    bool complete(TaskId id);
    void end(TaskId id);

    Replay& replay_;
    const System& system_ = replay_.recorder.system();
    std::vector<Chip> chips_;
    std::map<const CoreAgenda*, Seat*> seats_;
    std::vector<Progress> progress_;
    std::vector<TaskId> completing_;
    std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
    Schedule schedule_;
    std::optional<TaskId> last_freed_;  // the task that last left a core
    uint64_t now_ = 0;
    sc_core::sc_event due_;
};

}  // namespace aicsim::models
