// Every access that could still race, in GM and on chip. How it is kept, and how repeats are made cheap, is
// its own affair: a user only hears of the pairs that overlap.
#pragma once

#include "models/execution/observer.hpp"
#include "models/global_memory.hpp"
#include "models/target.hpp"
#include "sim/history/scattered_accesses.hpp"
#include "sim/history/strided_runs.hpp"

namespace aicsim::sim {

struct Touch {
    const Footprint& cell;
    const PastAccess& access;
};

inline uint64_t repeats_of(const isa::Instruction& instruction) {
    const auto* work = std::get_if<isa::VectorWork>(&instruction.work);
    return work != nullptr ? work->repeats() : 0;
}

class AccessHistory {
public:
    // Hears of two accesses that share a byte, one of them a write, which may be unordered. `step` makes the
    // second, as `access`.
    using Listener = std::function<void(const Touch& first, const Touch& second, const models::Step& step,
                                        const isa::Access& access)>;

    AccessHistory(const models::Target& target, const models::GlobalMemory& gm, Listener listener)
        : target_(target), gm_(gm), listener_(std::move(listener)) {}

    void begin(const models::CoreView& core);
    // Compares the step's accesses with the earlier ones, and then keeps them.
    void add(const models::Step& step);
    // Its on-chip memories are forgotten, but not what it did to GM.
    void end(const models::CoreView& core);

    // Whether a write other than `write`, to bytes of both, passes the test.
    bool has_other_write(const Touch& write, const isa::Region& read,
                         const std::function<bool(const PastAccess&)>& test);

private:
    // An access is kept only after its whole instruction, which does not race with itself.
    struct Located {
        const isa::Access* access = nullptr;
        PastAccess summary;
        Shadow::Cell* cell = nullptr;
        StridedRuns::Tracker* tracker = nullptr;
        bool is_in_gm = false;
        bool is_scattered = false;
        bool ends_early = false;  // before the instruction's inner barrier
    };
    // What stays the same when the instruction is repeated.
    struct LocatedInstruction : models::Attachment {
        boost::container::small_vector<Located, 3> accesses;
        uint64_t vector_repeats = 0;
    };
    struct Life {
        uint64_t began = 0, ended = UINT64_MAX;  // in the order of such events
        uint64_t repeats_run = 0;                // by V
    };

    void locate(const models::Step& step, LocatedInstruction& instruction);
    void summarise(const models::Step& step, const isa::Access& access, PastAccess& past) const;
    void check_on_chip(const models::Step& step, Located& now);
    void check_gm(const models::Step& step, Located& now);
    Shadow::Cell* gm_cell_for(const Footprint& footprint);
    Shadow::Cell& cell_of(const models::CoreView& core, const isa::Access& access);
    void compare(const Shadow::Cell& cell, const Touch& second, const models::Step& step,
                 const isa::Access& access);
    size_t compare_ended_actors(const Shadow::Cell& cell, const Touch& second, const models::Step& step,
                                const isa::Access& access);

    const models::Target& target_;
    const models::GlobalMemory& gm_;
    Listener listener_;

    // GM's accesses are in one of these three.
    Shadow cells_;
    StridedRuns runs_;
    ScatteredAccesses scattered_;
    models::PerActor<std::array<Shadow, isa::kSpaceCount>> on_chip_;
    std::vector<Life> lives_;  // by actor
    uint64_t life_events_ = 0, first_end_ = UINT64_MAX;
    LocatedInstruction current_;
};

}  // namespace aicsim::sim
