// What the executor works out about an instruction before it runs it. One that repeats keeps it.
#pragma once

#include <optional>

#include "models/execution/memo.hpp"
#include "models/execution/observer_list.hpp"

namespace aicsim::models {

struct Decoded {
    ObserverList::Subset observers = 0;
    bool is_in_bounds_on_chip = true;
    bool reaches_gm = false, writes_gm = false;
    bool writes = false;
    bool needs_values = false;
    // It waits for or raises a signal that is no flag, or may be a look of a poll.
    bool has_signals = false;
    uint64_t uncomputed_version = 0;  // at which its results on chip were last marked as missing
    Memo* memo = nullptr;
};

// It must not move once it has run.
struct KeptInstruction {
    explicit KeptInstruction(isa::Instruction first) : instruction(std::move(first)) {}

    std::optional<Decoded> decoded;
    Memo memo;
    isa::Instruction instruction;
};

}  // namespace aicsim::models
