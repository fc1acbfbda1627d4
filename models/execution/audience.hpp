// The observers of a launch, sorted by what they want to hear.
#pragma once

#include "models/execution/repeat.hpp"

namespace aicsim::models {

class Audience {
public:
    using Observers = std::vector<Observer*>;

    void add(Observer& observer);
    [[nodiscard]] const Observers& all() const { return all_; }

    void tell_issue(const CoreView& core, const isa::Instruction& instruction) const {
        for (Observer* observer : of_issue(instruction)) observer->on_issue(core, instruction);
    }
    void tell_step(const Step& step) const {
        for (Observer* observer : of_step(step.instruction)) observer->on_step(step);
    }

    void tell_issue(const CoreView& core, Repeat& repeat) const {
        if (!repeat.has_issue_shortcuts) return tell_first_issue(core, repeat);
        for (const IssueShortcut& shortcut : repeat.issue_shortcuts) shortcut(core, repeat.instruction);
    }
    void tell_step(const Step& step, Repeat& repeat) const {
        if (!repeat.has_step_shortcuts) return tell_first_step(step, repeat);
        for (const StepShortcut& shortcut : repeat.step_shortcuts) shortcut(step);
    }

private:
    struct Lists {
        Observers issue, step, bare_step;
    };

    [[nodiscard]] const Observers& of_issue(const isa::Instruction& instruction) const {
        return by_opcode_[isa::index_of(instruction.opcode)].issue;
    }
    [[nodiscard]] const Observers& of_step(const isa::Instruction& instruction) const {
        const Lists& lists = by_opcode_[isa::index_of(instruction.opcode)];
        return instruction.accesses.empty() ? lists.bare_step : lists.step;
    }
    void tell_first_issue(const CoreView& core, Repeat& repeat) const;
    void tell_first_step(const Step& step, Repeat& repeat) const;

    Observers all_;
    std::array<Lists, isa::kOpcodeCount> by_opcode_;
};

}  // namespace aicsim::models
