// Changes to a kernel's flags and barriers, tried without compiling it again.
#pragma once

#include <map>
#include <vector>

#include "isa/instruction.hpp"

namespace aicsim::models {

// One flag operation or barrier that the user wrote.
struct SyncPoint {
    isa::SiteId site = 0;
    isa::Opcode opcode = isa::Opcode::BarrierAll;
    isa::Pipe pipe = isa::Pipe::S;
    isa::Pipe peer = isa::Pipe::S;

    auto operator<=>(const SyncPoint&) const = default;
};

// A flag that is set and waited for on the spot, or a barrier if both pipes are one.
struct Ordering {
    isa::Pipe from, to;
    int id = 0;
};

// What stands in for each point; nothing for one that is removed.
using SyncEdits = std::map<SyncPoint, std::vector<Ordering>>;

// Flags and barriers that the user did not write.
class SyncAdditions {
public:
    virtual ~SyncAdditions() = default;

    // What the core issues before its call or access at `site`. Site zero is the kernel's return.
    virtual std::vector<isa::Instruction> before(isa::ActorId actor, isa::SiteId site) = 0;
};

}  // namespace aicsim::models
