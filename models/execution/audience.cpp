#include "models/execution/audience.hpp"

namespace aicsim::models {

void Audience::add(Observer& observer) {
    const Interest interest = observer.interest();
    all_.push_back(&observer);
    for (size_t i = 0; i < isa::kOpcodeCount; ++i) {
        const auto lists = [i](const std::vector<isa::Opcode>& opcodes) {
            return std::ranges::count(opcodes, static_cast<isa::Opcode>(i)) > 0;
        };
        const bool wants_step = interest.all_steps || lists(interest.steps);
        if (interest.all_issues || lists(interest.issues)) by_opcode_[i].issue.push_back(&observer);
        if (wants_step) by_opcode_[i].bare_step.push_back(&observer);
        if (wants_step || interest.steps_with_accesses) by_opcode_[i].step.push_back(&observer);
    }
}

[[gnu::noinline]] void Audience::tell_first_issue(const CoreView& core, Repeat& repeat) const {
    repeat.has_issue_shortcuts = true;
    for (Observer* observer : of_issue(repeat.instruction)) {
        observer->on_issue(core, repeat.instruction);
        if (IssueShortcut shortcut = observer->issue_shortcut(core, repeat.instruction))
            repeat.issue_shortcuts.push_back(std::move(shortcut));
    }
}

[[gnu::noinline]] void Audience::tell_first_step(const Step& step, Repeat& repeat) const {
    repeat.has_step_shortcuts = true;
    for (Observer* observer : of_step(repeat.instruction)) {
        observer->on_step(step);
        if (StepShortcut shortcut = observer->step_shortcut(step))
            repeat.step_shortcuts.push_back(std::move(shortcut));
    }
}

}  // namespace aicsim::models
