// Several tasks for one simulation, and what their user calls them.
#pragma once

#include "models/execution/system.hpp"
#include "sim/result.hpp"

namespace aicsim::sim {

// Two tasks that share a byte with nothing to order them.
struct TaskConflict {
    models::TaskId first, second;  // as they were meant to go
    bool first_writes, second_writes;
    uint64_t address;
};

class Workload : public models::TaskSource {
public:
    [[nodiscard]] virtual TaskLabel label_of(models::TaskId task) const = 0;
    // As in "task 3 (`add`)".
    [[nodiscard]] virtual std::string title_of(models::TaskId task) const = 0;
    // Zero if no line of the user's submits it.
    [[nodiscard]] virtual isa::SiteId submitted_at(models::TaskId /*task*/) const { return 0; }
    [[nodiscard]] virtual bool depends_on(models::TaskId /*later*/, models::TaskId /*earlier*/) const {
        return false;
    }
    // Whether nothing outside it could write what its tasks wait for.
    [[nodiscard]] virtual bool is_closed() const { return false; }

    // Says what is missing, and how to declare it. This is the answer for two ranks.
    virtual void advise(const TaskConflict& conflict, Finding& finding) const {
        finding.notes.push_back("no signal orders " + title_of(conflict.first) + " against " +
                                title_of(conflict.second));
        finding.fix =
            "on the rank that goes first, drain the pipe with pipe_barrier(PIPE_ALL) and then call TNOTIFY; "
            "on "
            "the other, call TWAIT before the access";
    }
    // As a finding is made, once it has its task.
    virtual void review(Finding& /*finding*/) const {}
};

}  // namespace aicsim::sim
