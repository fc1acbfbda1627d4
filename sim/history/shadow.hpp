// The latest accesses to one memory, kept by region and not by byte.
#pragma once

#include <memory>

#include "models/execution/clock.hpp"
#include "sim/history/mention.hpp"
#include "sim/history/region_index.hpp"

namespace aicsim::sim {

// Of the accesses that one site makes to one region, the latest is enough: whatever is ordered after it is
// ordered after the others.
struct PastAccess {
    Mention instruction;
    uint64_t order = 0;
    isa::ActorId actor{};
    models::Epoch epoch = 0;
    isa::Pipe pipe = isa::Pipe::S;
    isa::Access::Kind kind = isa::Access::Kind::Read;
    isa::Access::Role role = isa::Access::Role::Data;
    int8_t operand = -1;
    bool streams = false;        // a vector operand of many repeats
    bool rewritten = false;      // the instruction reads and writes this very region
    bool stays_on_chip = false;  // a write by a transfer or fill that does not touch GM
    bool is_repeat = false;      // its site had made the same access before
    uint64_t repeats_run = 0;    // by V of its core, up to the end of the instruction

    // Accesses of one sort to one region mean the same to another block.
    [[nodiscard]] bool is_sort_of(const PastAccess& other) const {
        return instruction.site == other.instruction.site && pipe == other.pipe && kind == other.kind &&
               role == other.role;
    }
};

struct Footprint {
    isa::Region region;
    bool written = false;
};

// An access that was kept in a shorter form.
struct RecalledAccess {
    Footprint footprint;
    PastAccess access;
};

class Shadow {
public:
    struct Cell : Footprint {
        // The cells that share a byte with this one, where either is written. A written cell lists itself.
        boost::container::small_vector<const Cell*, 3> conflicts;
        boost::container::small_vector<PastAccess, 1> accesses;
        bool is_all_atomic = true;
        // While all accesses are one core's, they are in order of time.
        bool is_one_cores = true;
        uint8_t pipes = 0;        // a bit for each that has made one
        uint32_t most_sorts = 0;  // among its accesses

        void remember(const PastAccess& access);
        // Drops a recent access of the same sort by a task that had ended when this one began. Whatever races
        // with that races with this too, so a chain of tasks leaves one entry.
        void drop_superseded(const PastAccess& access, const models::Clock& at_start);
    };

    Cell& cell(const isa::Region& region, bool written);
    // Null if there is none yet.
    Cell* find(const isa::Region& region, bool written);
    [[nodiscard]] size_t size() const { return cells_.size(); }

    // The conflicts that a cell would have, without making one. They last until the next call.
    const std::vector<Cell*>& conflicts_of(const isa::Region& region, bool written);

private:
    struct Slot {
        uint64_t hash = 0;
        Cell* cell = nullptr;
    };

    Slot& slot_for(uint64_t hash, const isa::Region& region, bool written);
    Cell& add(const isa::Region& region, bool written);

    std::vector<std::unique_ptr<Cell>> cells_;
    std::vector<Slot> by_hash_;  // open addressing, at most half full
    ConflictIndex index_;
    std::vector<Cell*> conflicts_;
};

}  // namespace aicsim::sim
