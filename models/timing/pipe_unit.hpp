// A pipe behind its bounded queue. It starts instructions in order, and need not finish one to start the
// next.
#pragma once

#include "models/timing/issue_queue.hpp"
#include "models/timing/unit.hpp"

namespace aicsim::models {

class PipeUnit : public Unit {
public:
    PipeUnit(const sc_core::sc_module_name& name, CoreParts& core, isa::Pipe pipe, Unit& scalar);

    // When the next place in the queue became free; null if that is not known yet.
    [[nodiscard]] const Moment* free_place(uint8_t doublings) {
        for (; doublings_ < doublings; ++doublings_) queue_.double_depth();
        return queue_.free_places() > 0 ? &queue_.next_free() : nullptr;
    }
    // Takes that place.
    void accept(const Moment& issued, uint64_t cycles_later);
    void finish_trace();

    [[nodiscard]] bool is_idle() const { return queue_.size() == 0 && !has_started_; }

protected:
    // A unit may hold an instruction back for reasons of its own.
    virtual void delay_start(const Operation& /*operation*/, Moment& /*start*/) {}

private:
    // A transfer to or from GM that is under way. It moves in equal chunks, so that transfers which overlap
    // in time take turns.
    struct Flight {
        double cycle = 0;  // at which the next chunk can go, or the last has gone
        uint64_t chunks = 0, moved = 0;
        uint64_t bytes = 0;
    };

    Next proceed(uint64_t now) final;
    QueueGauge& gauge();
    bool start(const Job& job);
    uint64_t transfer(const Job& job, uint64_t now);
    void move_chunk(const Job& job);
    void finish(Job& job);

    Unit& scalar_;
    IssueQueue queue_;
    uint8_t doublings_ = 0;
    bool has_started_ = false;  // the job at the head of its backlog
    Moment cursor_;             // when that job started, or else when the pipe is free to start it
    std::optional<Flight> flight_;
    std::optional<QueueGauge> gauge_;
};

}  // namespace aicsim::models
