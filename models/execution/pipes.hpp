// The pipes of one core: when each instruction may start, and what it is ordered after.
#pragma once

#include <list>

#include "models/execution/data_path.hpp"

namespace aicsim::models {

class Pipes {
public:
    // What S passes to an instruction as it issues it.
    struct Ticket {
        uint64_t order = 0;
        Epoch scalar_epoch = 0;
        uint64_t releases_before = 0;  // of its buffer lock
        std::shared_ptr<const Clock> scalar_knowledge;
    };

    Pipes(Fabric& fabric, const CoreView& core);

    Ticket ticket_for(const isa::Instruction& instruction);
    [[nodiscard]] bool can_start(const isa::Instruction& instruction, const Ticket& ticket) const;
    // Takes an instruction that can start.
    void run(isa::Instruction& instruction, const Ticket& ticket);
    // Runs or queues an instruction for a pipe other than S. The queue takes a copy of one that `is_kept`.
    void submit(isa::Instruction& instruction, bool is_kept, Ticket& ticket);
    // Issues and runs an instruction at once, or else does nothing and returns false.
    bool run_repeat(Repeat& repeat);
    // Runs the queued instructions that can start.
    void drain() {
        if (queued_ > 0) run_queued();
    }

    [[nodiscard]] size_t queued() const { return queued_; }
    [[nodiscard]] const Clock& scalar_knowledge() const { return pipes_[0].known; }
    void list_blocked(std::vector<BlockedPipe>& blocked) const;

private:
    struct Queued {
        isa::Instruction instruction;
        Ticket ticket;
    };
    struct State {
        std::list<Queued> queue;
        Clock known;  // what has finished before the pipe's next instruction starts
        Epoch epoch = 0;
        Epoch last_data_epoch = 0;
        std::shared_ptr<const Clock> joined_scalar_knowledge;
    };

    State& state(isa::Pipe pipe) { return pipes_[isa::index_of(pipe)]; }
    void enqueue(isa::Instruction& instruction, bool is_kept, Ticket& ticket);
    void run_queued();
    void run_flag(const isa::Instruction& instruction, const Ticket& ticket);
    void run_other(isa::Instruction& instruction, const Ticket& ticket);
    void end_step(const isa::Instruction& instruction);
    static bool is_productive(const isa::Instruction& instruction);
    void classify(Repeat& repeat) const;
    void catch_up(isa::Pipe pipe);
    std::shared_ptr<const Clock> news_for(isa::Pipe pipe);
    void learn_from_issue(isa::Pipe pipe, const Ticket& ticket);
    void learn(isa::Pipe pipe, const Clock& clock);
    void complete_through(isa::Pipe pipe, Epoch epoch);
    void drain_all_into_scalar();
    Signals acquire(const isa::Instruction& instruction);
    [[nodiscard]] bool publishes(const isa::Access& access) const;
    SignalPtr signal_for(const isa::Instruction& instruction);
    SignalPtr make_signal(const isa::Instruction& instruction, bool covers_pipe);
    void release(const isa::Instruction& instruction, const SignalPtr& signal);

    Fabric& fabric_;
    const CoreView& core_;
    DataPath data_;
    std::array<State, isa::kPipeCount> pipes_;
    size_t queued_ = 0;
    uint64_t next_order_ = 0;
    std::shared_ptr<const Clock> scalar_snapshot_;
    bool snapshot_is_stale_ = false;

    EventFlags flags_;
    std::array<BufferLock, BufferLock::kIds> locks_;
    UnitFlags unit_flags_;
};

}  // namespace aicsim::models
