// What the scalar unit and the pipes have in common: they wait for signals, retire steps in order and raise
// signals. A unit works out its times ahead of the simulation's clock, and waits for that clock only before
// it touches what cores share.
#pragma once

#include <functional>
#include <utility>

#include "models/timing/critical_path.hpp"
#include "models/timing/recorder.hpp"
#include "models/timing/timing.hpp"

namespace aicsim::models {

// What all units of a launch share.
struct Replay {
    const Costs& costs;
    Recorder& recorder;
    MemorySystem& memory;
    Timeline* timeline;
    CriticalPath path;
    uint32_t issue_cycles = whole_cycles(costs.scalar.issue);
    uint32_t flag_cycles = whole_cycles(costs.sync.flag);
    uint32_t cross_core_cycles = whole_cycles(costs.sync.cross_core);
    std::map<Stall, uint64_t> stalls;
};

class Unit {
public:
    // The cycle at which to run again.
    using Next = uint64_t;
    static constexpr Next kWhenWoken = UINT64_MAX;

    Unit(Replay& replay, Seat& seat, isa::Pipe pipe) : replay_(replay), seat_(seat), pipe_(pipe) {}
    virtual ~Unit() = default;
    Unit(const Unit&) = delete;
    Unit& operator=(const Unit&) = delete;

    Next run(uint64_t now);
    void wake();
    void on_wake(std::function<void()> alarm) { alarm_ = std::move(alarm); }

    [[nodiscard]] isa::Pipe pipe() const { return pipe_; }
    [[nodiscard]] const PipeTime& time() const { return time_; }
    [[nodiscard]] uint64_t occupied() const { return occupied_; }
    // When all that it has started is complete.
    [[nodiscard]] const Moment& done() const { return done_; }

protected:
    virtual Next proceed(uint64_t now) = 0;

    // Delays `start` until the job's signals have arrived. False if one is not raised yet; that will wake it.
    bool await_signals(const Job& job, Moment& start);
    // Books the idle time from `ready` to `start`.
    void stall(const Stall& cause, uint64_t ready, uint64_t start);
    // Completes the job. The caller drops it.
    void retire(Job& job, const Moment& start, uint64_t cycles);

    [[nodiscard]] PackedActivity activity(Activity::Kind kind, const Job& job) const {
        return {job.site, kind, seat_.kind, pipe_, job.mnemonic};
    }
    [[nodiscard]] Stream& stream() const { return seat_.streams.front(); }

    Replay& replay_;
    Seat& seat_;
    PipeTime time_;
    uint64_t occupied_ = 0;

private:
    uint64_t& total_of(const Stall& cause);
    void report(const Job& job, uint64_t begin) const;

    isa::Pipe pipe_;
    Moment done_;
    uint64_t stalled_before_next_ = 0;
    std::array<std::pair<Stall, uint64_t*>, 8> recent_stalls_{};
    bool asleep_ = false;
    std::function<void()> alarm_;
};

}  // namespace aicsim::models
