// Who moves next. Every schedule is a legal one: it may change the values of a racy kernel, but no race.
#pragma once

#include <cstdint>
#include <span>

#include "isa/instruction.hpp"

namespace aicsim::models {

struct Step;

// Blocks take their turns in the order in which they were placed, and each instruction moves its data as it
// starts, unless a subclass says otherwise.
class SchedulePolicy {
public:
    // Why the data of an earlier instruction need not have moved when a later one starts.
    enum class Licence : uint8_t {
        Unordered,       // they are on two pipes, and no signal lies between them
        AgainstTheRule,  // they are on one pipe, or the earlier is a scalar write that no flag follows
    };

    virtual ~SchedulePolicy() = default;

    // Each round gives every running block one turn. `turns` numbers them in order of placement.
    virtual void arrange_round(std::span<size_t> /*turns*/) {}
    // How many instructions a core issues before the next has its turn.
    [[nodiscard]] virtual uint64_t turn_length() const { return 128; }

    // Above zero, so many instructions of each running core may put off moving their data (DeferredEffects),
    // and on-chip memory starts as junk.
    [[nodiscard]] virtual size_t most_deferred() const { return 0; }
    virtual bool defers(const Step& /*step*/) { return false; }
    // The two share a byte which one of them writes. `is_against_issue` says that the earlier one was issued
    // later on the same core.
    virtual bool lets_pass(isa::SiteId /*earlier*/, const Step& /*later*/, Licence /*licence*/,
                           bool /*is_against_issue*/) {
        return false;
    }
};

}  // namespace aicsim::models
