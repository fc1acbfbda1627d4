// An instruction that a core runs again and again, with what has been worked out about it.
#pragma once

#include "models/execution/observer.hpp"

namespace aicsim::models {

// Its shortcuts refer to its instruction, so it must not move once it has run.
struct Repeat {
    // All but Other take a short way through their pipe, when it is free.
    enum class Kind : uint8_t { Unknown, SetFlag, WaitFlag, Barrier, Data, Other };

    explicit Repeat(isa::Instruction first) : instruction(std::move(first)) {}

    Kind kind = Kind::Unknown;
    bool has_issue_shortcuts = false, has_step_shortcuts = false;
    bool reaches_gm = false, writes_gm = false;
    bool is_productive = false;
    bool needs_values = false;
    uint16_t flag = 0;
    uint64_t uncomputed_version = 0;  // at which its results on chip were last marked as missing
    boost::container::small_vector<IssueShortcut, 2> issue_shortcuts;
    boost::container::small_vector<StepShortcut, 3> step_shortcuts;
    isa::Instruction instruction;
};

}  // namespace aicsim::models
