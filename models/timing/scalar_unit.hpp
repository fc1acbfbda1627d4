// S: issues a core's instructions in program order, and runs its own in between.
#pragma once

#include "models/timing/pipe_unit.hpp"

namespace aicsim::models {

class ScalarUnit : public Unit {
public:
    ScalarUnit(const sc_core::sc_module_name& name, CoreParts& core) : Unit(name, core, isa::Pipe::S) {}

    void attach(PipeUnit& pipe) { pipes_[isa::index_of(pipe.pipe())] = &pipe; }

    [[nodiscard]] Moment end() const;

private:
    Next proceed(uint64_t now) override;
    [[nodiscard]] bool starts_take_turns() const { return replay_.costs.launch.block_interval > 0; }
    bool enter_block();
    bool issue(const Issue& issue);
    bool execute();
    bool leave_block();
    // Delays `moment` until the pipes have run dry, and names the last. False while one has work to start.
    bool drain(Moment& moment, isa::Pipe& last, bool with_dma) const;

    std::array<PipeUnit*, isa::kPipeCount> pipes_{};
    Moment cursor_;
    bool in_block_ = false;
};

}  // namespace aicsim::models
