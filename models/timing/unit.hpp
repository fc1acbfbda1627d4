// What the scalar unit and the pipes have in common: they wait for flags and signals, reach memories through
// a socket, retire steps in order and raise signals. A unit works out its times ahead of the simulation's
// clock, and waits for that clock only before it touches what cores share.
#pragma once

#include "models/timing/replay.hpp"
#include "models/timing/transaction.hpp"

namespace aicsim::models {

class Unit : public sc_core::sc_module, public NoBackwardPath, public Sleeper {
public:
    SC_HAS_PROCESS(Unit);
    Unit(const sc_core::sc_module_name& name, CoreParts& core, isa::Pipe pipe);
    ~Unit() override;

    void wake() final;

    [[nodiscard]] isa::Pipe pipe() const { return pipe_; }
    [[nodiscard]] const PipeTime& time() const { return time_; }
    [[nodiscard]] uint64_t occupied() const { return occupied_; }
    // When all that it has started is complete.
    [[nodiscard]] const Moment& done() const { return done_; }

    InitiatorSocket bus{"bus"};

protected:
    // The cycle at which to run again.
    using Next = uint64_t;
    static constexpr Next kWhenWoken = UINT64_MAX;

    virtual Next proceed(uint64_t now) = 0;
    // How long before the end of the step that it awaits the job may start.
    [[nodiscard]] virtual uint64_t overlap(const Operation& /*operation*/,
                                           const TimedSignal& /*signal*/) const {
        return 0;
    }

    // Makes kWhenWoken mean this event.
    void sleep_until(const sc_core::sc_event& event) { awaited_event_ = &event; }
    // Delays `start` until the job's flag or signals have arrived. False if one is not raised yet.
    bool await(const Job& job, Moment& start);
    // Books the idle time from `ready` to `start`.
    void stall(const Stall& cause, uint64_t ready, uint64_t start);
    // Completes the job. The caller drops it.
    void retire(Job& job, const Moment& start, uint64_t cycles);

    // Sends a transaction that begins at `details().begin`, and gives its end.
    double transport(uint64_t address, uint64_t bytes, bool writes);
    // One for each on-chip memory of the operation. Gives their end, which is no earlier than `begin`.
    double use_memories(const Operation& operation, double begin, double cycles);
    AccessDetails& details() { return details_; }

    [[nodiscard]] PackedActivity activity(Activity::Kind kind, const Operation& operation,
                                          Activity::Delay delay = Activity::Delay::Other) const {
        return {operation.site, kind, core_.agenda.kind, pipe_, operation.mnemonic, delay};
    }
    [[nodiscard]] Backlog& backlog() const { return *core_.backlog; }

    CoreParts& core_;
    Replay& replay_;
    PipeTime time_;
    uint64_t occupied_ = 0;

private:
    void step();
    bool await_flag(const Operation& wait, Moment& start);
    bool await_signals(const Job& job, Moment& start);
    void start_after(const Token& token, uint64_t sent, const Stall& cause, const Operation& wait,
                     Moment& start);
    void raise(const Job& job, uint64_t begin);
    uint64_t& total_of(const Stall& cause);
    void report(const Job& job, uint64_t begin, uint64_t started) const;

    isa::Pipe pipe_;
    Moment done_;
    uint64_t stalled_before_next_ = 0;
    uint64_t awaited_set_ = 0;  // the slice of the set that the latest wait took
    std::array<std::pair<Stall, uint64_t*>, 8> recent_stalls_{};
    bool asleep_ = false;
    sc_core::sc_event woken_;
    const sc_core::sc_event* awaited_event_ = nullptr;
    AccessDetails details_;
    tlm::tlm_generic_payload payload_;
};

}  // namespace aicsim::models
