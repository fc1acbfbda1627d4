// Definedness by stretches, for moves that carry many undefined bytes along.
#pragma once

#include "isa/memory.hpp"

namespace aicsim::isa {

// What `Instruction::propagate` is handed.
class DefinednessByStretches : public Definedness {
public:
    // How many of the bytes, from the first on, have its taint. At least one.
    virtual uint64_t alike(Space space, uint64_t address, uint64_t bytes) = 0;
};

}  // namespace aicsim::isa
