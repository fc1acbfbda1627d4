// Time: a SystemC model of the pipes that replays the machine's steps as they come.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "models/chip.hpp"
#include "models/execution/machine.hpp"

namespace aicsim::models {

struct PipeTime {
    uint64_t busy = 0;
    uint64_t stalled = 0;
    uint64_t instructions = 0;
};

struct CoreTime {
    std::string name;
    std::array<PipeTime, isa::kPipeCount> pipes{};
};

struct Timing {
    uint64_t cycles = 0;
    double microseconds = 0;
    std::vector<CoreTime> cores;
    // Sites at which S waited on a full queue that could never empty, so that the bound had to be lifted.
    std::vector<isa::SiteId> jammed_queues;
};

// Receives the schedule as it is worked out.
class Timeline {
public:
    struct Slice {
        std::string_view core;
        isa::Pipe pipe;
        isa::Opcode opcode;
        std::string_view mnemonic;
        isa::SiteId site;
        uint64_t begin, end;  // in cycles
        uint64_t id;
        std::span<const uint64_t> awaited;  // the slices whose signals this one waited for
    };

    virtual ~Timeline() = default;
    virtual void add(const Slice& slice) = 0;
};

// Advances the machine to its end. `timeline` may be null.
Timing run_timed(Machine& machine, const Chip& chip, Timeline* timeline);

}  // namespace aicsim::models
