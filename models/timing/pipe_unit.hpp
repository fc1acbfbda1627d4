// A pipe behind its bounded queue. It starts instructions in order, and need not finish one to start the
// next.
#pragma once

#include "models/timing/issue_queue.hpp"
#include "models/timing/unit.hpp"

namespace aicsim::models {

class PipeUnit : public Unit {
public:
    PipeUnit(Replay& replay, Seat& seat, isa::Pipe pipe, Unit& scalar, int depth);

    // When the next place in the queue became free; null if that is not known yet.
    [[nodiscard]] const Moment* free_place() const {
        return queue_.free_places() > 0 ? &queue_.next_free() : nullptr;
    }
    // Takes that place.
    void accept(const Moment& issued, uint64_t cycles_later);
    void double_depth() { queue_.double_depth(); }
    void finish_trace();

    [[nodiscard]] bool is_idle() const { return queue_.size() == 0 && !has_started_; }
    // The serial of the step that the pipe would start next, if only S could issue it.
    [[nodiscard]] std::optional<uint64_t> starved_of() const;

private:
    Next proceed(uint64_t now) override;
    QueueGauge& gauge();
    bool start(const Job& job);
    uint64_t transfer(const Job& job, uint64_t now);
    void change_factor(const Job& job, Moment& start);
    void finish(Job& job, uint64_t now);

    Unit& scalar_;
    bool prefetches_;  // it pays only where cores take turns
    IssueQueue queue_;
    bool has_started_ = false;  // the job at the head of its stream
    Moment cursor_;             // when that job started, or else when the pipe is free to start it
    std::optional<Flight> flight_;
    std::optional<isa::Space> factor_;  // that MTE1 last wrote
    std::optional<QueueGauge> gauge_;
};

}  // namespace aicsim::models
