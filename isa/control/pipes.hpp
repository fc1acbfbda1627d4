// The device compiler's pipe numbers as the machine's pipes.
#pragma once

#include "isa/call.hpp"

namespace aicsim::isa {

// Nothing, after an objection, when the operand names no single pipe.
std::optional<Pipe> pipe_operand(const Call& call, size_t index);

}  // namespace aicsim::isa
