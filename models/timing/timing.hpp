// Time: a SystemC model of the pipes that replays the executor's steps as they come.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "models/chip.hpp"
#include "models/execution/system.hpp"

namespace aicsim::models {

struct Profile;

// Every step is one slice on its pipe: flags, barriers and hidden steps too. Steps overlap in the pipe but
// retire in order, one a cycle at most, and a slice begins no earlier than the end of the one before. So
// slices never overlap, and a flag's is one cycle long however long it waited.
struct PipeTime {
    uint64_t busy = 0;          // the sum of the slices' lengths
    uint64_t stalled = 0;       // idle with an instruction that cannot start; part of no slice
    uint64_t instructions = 0;  // the number of slices
    uint64_t issuing = 0;       // S only: spent on handing instructions to other pipes; part of no slice
};

struct CoreTime {
    std::string name;
    std::array<PipeTime, isa::kPipeCount> pipes{};
};

struct Assumption {
    std::string figure;
    double share = 0;  // of the critical path
};

struct Timing {
    uint64_t cycles = 0;
    double microseconds = 0;
    std::vector<double> range_microseconds;  // its two ends; empty without one critical path
    std::vector<Assumption> assumed;         // the largest share first
    std::vector<CoreTime> cores;
    std::vector<isa::SiteId> jammed_queues;  // see Outcome
    std::shared_ptr<const Profile> profile;
};

// Receives the schedule as it is worked out: in order of time on each pipe and counter, and a slice after
// those that it awaited. Slices' ids count from 1. The critical path comes last, from its end backwards.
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
        bool hidden;                        // a step inside the instruction `mnemonic`
        bool raises;                        // a later slice may await this one
        uint64_t stalled;                   // cycles just before `begin`
        isa::ActorId actor;
        uint64_t started;  // before `begin` if the step overlaps the one before it
    };
    // A counter of the chip (`core` is empty) or of one core holds `value` from `cycle` on.
    struct Sample {
        std::string_view core;
        std::string_view counter;
        uint64_t cycle;
        double value;
    };
    // Part of the critical path. `site` is zero, and `label` no mnemonic, for the launch and for issuing.
    struct Stretch {
        std::string_view label;
        isa::Pipe pipe;
        isa::SiteId site;
        uint64_t begin, end;
    };

    // One core's part of a task.
    struct TaskSlice {
        std::string_view core;
        std::string_view kernel, source;
        uint64_t number, block;
        uint64_t begin, end;
    };

    virtual ~Timeline() = default;
    virtual void add(const Slice& slice) = 0;
    virtual void add_sample(const Sample& /*sample*/) {}
    virtual void add_critical(const Stretch& /*stretch*/) {}
    // These come after all else. A slice of the critical chain of tasks has no core.
    virtual void add_task(const TaskSlice& /*slice*/) {}
    virtual void add_dependency(const TaskSlice& /*from*/, const TaskSlice& /*to*/) {}
};

// Whether the critical path through instructions covers the whole run, as it does with one task on each
// device.
bool has_one_path(const System& system);

// Advances the system to its end. `timeline` may be null.
Timing run_timed(System& system, const Chip& chip, Timeline* timeline);

}  // namespace aicsim::models
