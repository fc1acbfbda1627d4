// The observers of a system, sorted by what they want to hear.
#pragma once

#include <bit>

#include "models/execution/observer.hpp"

namespace aicsim::models {

class ObserverList {
public:
    using Subset = uint32_t;  // a bit for each observer

    void add(Observer& observer);
    [[nodiscard]] const std::vector<Observer*>& all() const { return all_; }

    [[nodiscard]] Subset of_step(isa::Opcode opcode, Interest::Accesses made) const {
        return of_step_[isa::index_of(opcode)] | of_accesses_[isa::index_of(made)];
    }

    void tell_issue(const CoreView& core, const isa::Instruction& instruction) const {
        for (Subset rest = of_issue_[isa::index_of(instruction.opcode)] & heard_; rest != 0; rest &= rest - 1)
            all_[std::countr_zero(rest)]->on_issue(core, instruction);
    }
    void tell_step(const Step& step, Subset subset) const {
        for (Subset rest = subset & heard_; rest != 0; rest &= rest - 1)
            all_[std::countr_zero(rest)]->on_step(step);
    }
    template <class... Parameters, class... Arguments>
    void tell(void (Observer::*event)(Parameters...), const Arguments&... arguments) const {
        for (Subset rest = heard_; rest != 0; rest &= rest - 1)
            (all_[std::countr_zero(rest)]->*event)(arguments...);
    }

    // For what is only tried out.
    void mute(bool is_muted) { heard_ = is_muted ? 0 : (Subset{1} << all_.size()) - 1; }

private:
    std::vector<Observer*> all_;
    Subset heard_ = 0;
    std::array<Subset, isa::kOpcodeCount> of_issue_{}, of_step_{};
    std::array<Subset, isa::index_of(Interest::Accesses::None) + 1> of_accesses_{};
};

}  // namespace aicsim::models
