// The pipes of one actor: when each instruction may start, and what it is ordered after.
#pragma once

#include <list>

#include "models/execution/data_path.hpp"
#include "models/execution/pipe_signals.hpp"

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

    explicit Pipes(const Surroundings& surroundings);

    // Adds what they have heard of other blocks.
    void pass_on(Clock::Background& learned) const {
        for (const State& pipe : pipes_) Clock::merge(learned, pipe.known.background());
    }

    [[nodiscard]] Decoded decode(const isa::Instruction& instruction) const;
    Ticket ticket_for(const isa::Instruction& instruction);
    [[nodiscard]] bool can_start(const isa::Instruction& instruction, const Ticket& ticket) const;
    // Takes an instruction that can start. This is the one definition of a step.
    void run(isa::Instruction& instruction, Decoded& decoded, const Ticket& ticket);
    // Runs or queues an instruction for a pipe other than S. The queue takes a copy of one that has a memo.
    void submit(isa::Instruction& instruction, Decoded& decoded, Ticket& ticket);
    // Runs the queued instructions that can start.
    void drain() {
        if (queued_ > 0) run_queued();
    }

    [[nodiscard]] size_t queued() const { return queued_; }
    [[nodiscard]] bool is_full(isa::Pipe pipe) const { return state(pipe).queue.size() >= state(pipe).depth; }
    [[nodiscard]] size_t depth(isa::Pipe pipe) const { return state(pipe).depth; }
    // If the pipe then gets going, S had jammed it at `site`.
    void deepen(isa::Pipe pipe, isa::SiteId site);
    void forget_jam();

    [[nodiscard]] const Clock& scalar_knowledge() const { return pipes_[0].known; }
    void list_blocked(std::vector<BlockedPipe>& blocked) const;

    // The read with which the actor keeps looking at the same bytes of GM, as a Poll; null if it does not.
    [[nodiscard]] const isa::Instruction* spin() const { return is_spinning_ ? &spin_ : nullptr; }
    void note_look(const isa::Instruction& read, const isa::Access& watched, bool repeats);
    // True once for each look that repeats.
    bool take_repeated_look() { return std::exchange(has_looked_again_, false); }
    void settle_polls();

private:
    struct Queued {
        isa::Instruction instruction;
        Ticket ticket;
    };
    struct State {
        std::list<Queued> queue;
        size_t depth = 0;
        isa::SiteId jammed_at = 0;
        Clock known;  // what has finished before the pipe's next instruction starts
        Epoch epoch = 0;
        Epoch last_data_epoch = 0;
        std::shared_ptr<const Clock> joined_scalar_knowledge;
    };

    State& state(isa::Pipe pipe) { return pipes_[isa::index_of(pipe)]; }
    [[nodiscard]] const State& state(isa::Pipe pipe) const { return pipes_[isa::index_of(pipe)]; }
    void enqueue(isa::Instruction& instruction, bool is_kept, Ticket& ticket);
    void run_queued();
    void run_flag(const isa::Instruction& instruction, const Decoded& decoded, Step& step);
    void run_other(isa::Instruction& instruction, Decoded& decoded, Step& step);
    void run_with_signals(const isa::Instruction& instruction, const Decoded& decoded, Step& step,
                          bool computes);
    void take_effect(const Step& step, bool is_watched) const;
    void settle_for(const isa::Instruction& instruction) const;
    void note_progress(const isa::Instruction& instruction, const Decoded& decoded, bool is_look);
    std::shared_ptr<const Clock> news_for(isa::Pipe pipe);
    void learn_from_issue(isa::Pipe pipe, const Ticket& ticket);
    void complete_through(isa::Pipe pipe, Epoch epoch);
    void drain_all_into_scalar();
    SignalPtr make_signal(const isa::Instruction& instruction, bool covers_pipe);

    RunState& run_;
    const CoreView& core_;
    EventFlags& flags_;
    DataPath data_;
    std::array<State, isa::kPipeCount> pipes_;
    size_t queued_ = 0;
    uint64_t next_order_ = 0;
    std::shared_ptr<const Clock> scalar_snapshot_;
    bool snapshot_is_stale_ = false;
    uint64_t steps_since_look_ = 0;
    bool is_spinning_ = false, has_looked_again_ = false;
    PipeSignals signals_;
    LoadPolls load_polls_;
    isa::Instruction spin_;
};

}  // namespace aicsim::models
