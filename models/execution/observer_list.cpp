#include "models/execution/observer_list.hpp"

#include <limits>

namespace aicsim::models {

void ObserverList::add(Observer& observer) {
    if (all_.size() + 1 == std::numeric_limits<Subset>::digits) throw std::length_error("too many observers");
    const Subset bit = Subset{1} << all_.size();
    const Interest interest = observer.interest();
    all_.push_back(&observer);
    mute(false);
    for (size_t i = 0; i < isa::kOpcodeCount; ++i) {
        const auto opcode = static_cast<isa::Opcode>(i);
        if (interest.all_issues || std::ranges::count(interest.issues, opcode) > 0) of_issue_[i] |= bit;
        if (interest.all_steps || std::ranges::count(interest.steps, opcode) > 0) of_step_[i] |= bit;
    }
    for (size_t made = isa::index_of(interest.accesses); made < isa::index_of(Interest::Accesses::None);
         ++made)
        of_accesses_[made] |= bit;
}

}  // namespace aicsim::models
