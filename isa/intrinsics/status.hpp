// A register in which an instruction on V leaves a count for the scalar unit.
#pragma once

#include <memory>

#include "isa/call.hpp"

namespace aicsim::isa {

// Derive from it for each register: `core.state<Derived>()`.
class StatusRegister {
public:
    using Slot = std::shared_ptr<std::optional<uint64_t>>;

    // For the instruction being lowered, to fill when it runs.
    Slot renew() { return latest_ = std::make_shared<std::optional<uint64_t>>(); }

    void read(Call& call) const {
        call.core().settle();
        if (!*latest_) call.unsupported("before the instruction that sets it has run");
        call.result = **latest_;
    }

private:
    Slot latest_ = std::make_shared<std::optional<uint64_t>>();
};

}  // namespace aicsim::isa
