// The accesses of loops that walk through GM at a steady pace. One record stands exactly for a whole walk, so
// that memory does not grow with its length.
#pragma once

#include <deque>
#include <optional>
#include <unordered_map>

#include "sim/checkers/checker.hpp"
#include "sim/checkers/shadow.hpp"

namespace aicsim::sim {

// Accesses of one shape, equally far apart in address, epoch and order.
struct Trail {
    Footprint first;
    PastAccess first_access;
    uint64_t length = 0;
    int64_t step = 0;
    models::Epoch epoch_step = 0;
    uint64_t order_step = 0;

    struct Member {
        Footprint footprint;
        PastAccess access;
    };

    [[nodiscard]] bool goes_on_with(const isa::Region& region, const PastAccess& access) const;
    [[nodiscard]] isa::Region members(uint64_t from, uint64_t to) const;
    // The first member that shares a byte with the region and is not complete at `start`.
    [[nodiscard]] std::optional<Member> first_unordered(const isa::Region& region,
                                                        const models::Clock& start) const;
};

class Trails {
public:
    // Follows one access of one site on one core.
    struct Walker {
        size_t access_index = 0;
        Trail pace;
        std::optional<size_t> trail;
        std::optional<size_t> outdated;  // an earlier walk over the same ground

        // Whether the access will be part of a trail, and so needs no other record.
        [[nodiscard]] bool takes(const isa::Region& region, const PastAccess& access) const {
            return pace.length >= kStepsBeforeTrail && pace.goes_on_with(region, access);
        }
    };

    Walker& walker(int core, isa::SiteId site, size_t access_index);
    void forget(int core) { walkers_.erase(core); }

    // `is_taken` is what the walker said of the access.
    void record(Walker& walker, bool is_taken, const isa::Access& access, const PastAccess& summary);

    // For each trail that conflicts, its first unordered member. They last until the next call.
    const std::vector<Trail::Member>& conflicts_of(const isa::Region& region, bool written,
                                                   const models::Clock& start);

private:
    // Any two accesses have a pace; a third confirms it.
    static constexpr uint64_t kStepsBeforeTrail = 3;

    struct Kept : Trail {
        uint64_t indexed_length = 0;  // at least `length`
        RegionIndex::Handle handle;
    };

    void begin_trail(Walker& walker, const isa::Access& access, const PastAccess& summary);
    void index(size_t id);

    PerCore<std::unordered_map<uint64_t, Walker>> walkers_;
    std::deque<Kept> trails_;
    std::vector<size_t> unused_;
    // The latest trail from each address, by core, site and access.
    std::map<std::tuple<int, isa::SiteId, uint64_t, size_t>, size_t> by_start_;
    ConflictIndex index_;
    std::vector<Trail::Member> conflicts_;
};

}  // namespace aicsim::sim
