// Who moves next. Every schedule is a legal one: it may change the values of a racy kernel, but no race.
#pragma once

#include <cstdint>
#include <span>

namespace aicsim::models {

// Blocks take their turns in the order in which they were placed, unless a subclass says otherwise.
class SchedulePolicy {
public:
    virtual ~SchedulePolicy() = default;

    // Each round gives every running block one turn. `turns` numbers them in order of placement.
    virtual void arrange_round(std::span<size_t> /*turns*/) {}
    // How many instructions a core issues before the next has its turn.
    [[nodiscard]] virtual uint64_t turn_length() const { return 128; }
};

}  // namespace aicsim::models
