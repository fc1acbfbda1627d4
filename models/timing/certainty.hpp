// How sure a time is: what its critical path owes to assumed figures, and the range that follows.
#pragma once

#include "isa/instruction.hpp"
#include "models/timing/profile.hpp"
#include "models/timing/timing.hpp"

namespace aicsim::models {

// The first instruction of each site on each pipe, which stands for all that follow it there.
class Specimens {
public:
    void add(const isa::Instruction& instruction) {
        const unsigned bit = 1U << isa::index_of(instruction.pipe);
        if (instruction.site >= pipes_.size() || (pipes_[instruction.site] & bit) == 0)
            keep(instruction, bit);
    }
    [[nodiscard]] const isa::Instruction* find(isa::SiteId site, isa::Pipe pipe) const;

    // Of all the accesses that S makes to GM.
    uint64_t scalar_cycles = 0, scalar_miss_cycles = 0;

private:
    void keep(const isa::Instruction& instruction, unsigned bit);

    std::vector<unsigned> pipes_;  // by site
    std::map<std::pair<isa::SiteId, isa::Pipe>, isa::Instruction> kept_;
};

// Fills in `assumed` and `range_microseconds`.
void add_certainty(Timing& timing, const Chip& chip, const Specimens& specimens);

}  // namespace aicsim::models
