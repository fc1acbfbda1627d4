// Where a wait for a flag that is left set may go. A wait that one path lacks a set for hangs the device, so
// it is offered only where the shape of the code proves that there is one, whatever the inputs.
#pragma once

#include "models/execution/observer.hpp"
#include "sim/fix/additions.hpp"

namespace aicsim::sim {

// The sets and waits that launches have made.
class FlagUses : public models::Observer {
public:
    using Use = std::pair<SyncCall, isa::SiteId>;

    [[nodiscard]] models::Interest interest() const override {
        return {.issues = {isa::Opcode::SetFlag, isa::Opcode::WaitFlag}};
    }
    void on_issue(const models::CoreView& core, const isa::Instruction& instruction) override;

    [[nodiscard]] const std::set<Use>& all() const { return uses_; }
    [[nodiscard]] bool has(isa::Pipe from, isa::Pipe to, int id) const;

private:
    std::set<Use> uses_;
};

// The proof is that every block sets the flag as often as it waits for it, but for one, at whose end the wait
// goes. `unreached` are the sites of which no launch tells.
std::optional<Addition> balancing_wait(const MissingOrder& flag, const FlagUses& uses,
                                       const std::vector<SourceLine>& unreached, KernelTexts& texts,
                                       SourceMap& sources);

}  // namespace aicsim::sim
