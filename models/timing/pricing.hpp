// What an instruction costs when it has the chip to itself.
#pragma once

#include <optional>

#include "isa/instruction.hpp"
#include "models/costs.hpp"
#include "models/timing/profile.hpp"

namespace aicsim::models {

// In cycles. The instruction completes at max(occupancy + drain, minimum) after its start.
struct Price {
    uint32_t occupancy = 1;  // until its pipe can start the next one
    uint32_t drain = 0;
    uint32_t minimum = 0;
    // MTE1 overlaps a transfer's drain only with another to the same factor, L0A or L0B, or to its scales.
    std::optional<isa::Space> factor;
};

uint32_t whole_cycles(double cycles);

// How long S takes to hand the instruction to another pipe.
uint32_t issue_cycles(const Costs& costs, const isa::Instruction& instruction);

// Leaves out the caches and the bandwidth that cores share. Adds the instruction's work to `load`.
Price price_of(const Costs& costs, const isa::Instruction& instruction, Load& load);

}  // namespace aicsim::models
