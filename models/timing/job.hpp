// A step as the timing model replays it.
#pragma once

#include "models/execution/memo.hpp"
#include "models/timing/moment.hpp"
#include "models/timing/pricing.hpp"

namespace aicsim::models {

// What waits for a queue, or for a signal that is no flag.
class Sleeper {
public:
    virtual ~Sleeper() = default;
    virtual void wake() = 0;
};

// What is the same each time that an instruction is repeated.
struct Operation : Pooled<Operation> {
    // What it does with one on-chip memory.
    struct Use {
        isa::Space space;
        bool writes;
        uint32_t begin, end;  // of its first access there
        uint32_t extent;      // one past the highest byte of the user's
    };

    std::string_view mnemonic;
    isa::SiteId site = 0;
    Price price;
    isa::Opcode opcode = isa::Opcode::Data;
    isa::Pipe peer = isa::Pipe::S;
    uint16_t flag = 0;  // of a set or a wait
    bool hidden = false;
    bool by_unit_flags = false;  // it can trail the step that it awaits, fractal by fractal
    bool reaches_gm = false;
    Load load;
    boost::container::small_vector<Use, 3> uses;
};

// When a set was made, for whoever waits for it.
struct Token {
    Moment raised;
    uint64_t slice = 0;
    isa::SiteId site = 0;
};

// A signal that is no flag: a cross-core set, a unit flag, a lock's release, or a write that a poll sees.
struct TimedSignal : Attachment {
    TimedSignal(isa::ActorId from, isa::Pipe on) : actor(from), pipe(on) {}

    isa::ActorId actor;
    isa::Pipe pipe;
    std::optional<Token> token;
    uint64_t slice_cycles = 0;
    boost::container::small_vector<Sleeper*, 1> waiting;
};

struct GmTransfer : Pooled<GmTransfer> {
    struct Access {
        Access(const isa::Region& bytes, bool is_write) : region(bytes), writes(is_write) {}

        isa::Region region;
        bool writes;
    };

    boost::container::small_vector<Access, 1> accesses;
};

struct Job {
    struct Signals {
        std::shared_ptr<TimedSignal> raised;
        std::vector<std::shared_ptr<TimedSignal>> awaited;
    };

    boost::intrusive_ptr<Operation> operation;
    uint64_t serial = 0;  // in the order of the executor's steps, from 1
    boost::intrusive_ptr<GmTransfer> gm;
    std::unique_ptr<Signals> signals;
};

}  // namespace aicsim::models
