// The accesses of loops that walk through GM at a steady pace. One record stands exactly for a whole walk, so
// that memory does not grow with its length.
#pragma once

#include <deque>
#include <optional>
#include <unordered_map>

#include "sim/checkers/checker.hpp"
#include "sim/checkers/nest.hpp"

namespace aicsim::sim {

class Trails {
public:
    // Follows one access of one site on one core, while it has one shape.
    struct Walker {
        std::optional<size_t> trail;
        bool is_foreseen = false;  // the access that it was last asked about
        Pace pace;

        // Whether the access will be part of a trail, and so needs no other record. `record` must follow.
        bool takes(const isa::Region& region, const PastAccess& access) {
            is_foreseen = pace.foresees(region, access);
            return is_taken();
        }
        [[nodiscard]] bool is_taken() const {
            return is_foreseen && pace.moves() && pace.length() >= kStepsBeforeTrail;
        }
    };

    Walker& walker(int core, isa::SiteId site, size_t access_index, const isa::Region& shape);
    void forget(int core) { walkers_.erase(core); }

    void record(Walker& walker, const isa::Access& access, const PastAccess& summary);

    // For each trail that conflicts, its first unordered member, but from other blocks only one of each sort.
    // They last until the next call.
    const std::vector<Recollection>& conflicts_of(const isa::Region& region, bool written,
                                                  const models::Clock& start);

    [[nodiscard]] size_t size() const { return trails_.size() - unused_.size(); }

private:
    // Any two accesses have a pace; a third confirms it.
    static constexpr uint64_t kStepsBeforeTrail = 3;

    // The members [from, to) of a nest.
    struct Trail {
        models::Epoch last_epoch = 0;
        uint64_t lowest = UINT64_MAX, highest = 0;  // of their first bytes
        uint64_t from = 0, to = 0;
        uint64_t indexed_to = 0;  // at least `to`
        isa::Region indexed;
        RegionIndex::Handle handle;
        Nest nest;

        // The first member that shares a byte with the region and is not complete at `start`.
        [[nodiscard]] std::optional<uint64_t> first_unordered(const isa::Region& region,
                                                              const models::Clock& start) const;
    };

    size_t open(const Pace& pace);
    void close(size_t id);
    void index(size_t id);

    PerCore<std::unordered_map<uint64_t, Walker>> walkers_;
    std::deque<Trail> trails_;
    std::vector<size_t> unused_;
    // Those that have ended, by core, site, lowest address and length.
    std::multimap<std::tuple<int, isa::SiteId, uint64_t, uint64_t>, size_t> closed_;
    ConflictIndex index_;
    std::vector<Recollection> conflicts_;
};

}  // namespace aicsim::sim
