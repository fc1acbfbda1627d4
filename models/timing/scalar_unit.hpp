// S: issues a core's instructions in program order, and runs its own in between.
#pragma once

#include "models/timing/pipe_unit.hpp"

namespace aicsim::models {

class ScalarUnit : public Unit {
public:
    // S waits on a full queue while a step that could move is still to be issued.
    struct Jam {
        uint64_t serial;  // of that step
        isa::SiteId site;
        PipeUnit* pipe;
    };

    ScalarUnit(Replay& replay, Seat& seat, uint64_t first_cycle);

    void attach(PipeUnit& pipe) { pipes_[isa::index_of(pipe.pipe())] = &pipe; }

    // For when nothing moves any more.
    [[nodiscard]] std::optional<Jam> jam() const;
    [[nodiscard]] Moment end() const;

private:
    Next proceed(uint64_t now) override;
    bool issue(const Issue& issue);
    bool execute();
    bool leave_block();
    // Delays `moment` until the pipes have run dry, and names the last. False while one has work to start.
    bool drain(Moment& moment, isa::Pipe& last, bool with_dma) const;

    std::array<PipeUnit*, isa::kPipeCount> pipes_{};
    Moment cursor_;
    bool in_block_ = false;
    bool has_run_ = false;
};

}  // namespace aicsim::models
