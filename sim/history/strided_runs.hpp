// The accesses of loops that walk through GM at a steady predictor. One record stands exactly for a whole
// walk, so that memory does not grow with its length.
#pragma once

#include <deque>
#include <optional>
#include <unordered_map>

#include "models/execution/per_actor.hpp"
#include "sim/history/loop_nest.hpp"

namespace aicsim::sim {

class StridedRuns {
public:
    // Follows one access of one site on one core, while it has one shape.
    struct Tracker {
        std::optional<size_t> run;
        bool is_foreseen = false;  // the access that it was last asked about
        LoopPredictor predictor;

        // Whether the access will be part of a run, and so needs no other record. `record` must follow.
        bool takes(const isa::Region& region, const PastAccess& access) {
            is_foreseen = predictor.foresees(region, access);
            return is_taken();
        }
        [[nodiscard]] bool is_taken() const {
            return is_foreseen && predictor.moves() && predictor.length() >= kStepsBeforeRun;
        }
    };

    Tracker& tracker(isa::ActorId actor, isa::SiteId site, size_t access_index, const isa::Region& shape);
    // The actor has ended. Its runs stand in for the same walks by tasks that had ended when it began.
    void retire(isa::ActorId actor, const models::Clock& at_start);
    void forget(isa::ActorId actor) { trackers_.erase(actor); }

    void record(Tracker& tracker, const isa::Access& access, const PastAccess& summary);

    // For each run that conflicts, its first unordered member, but from other blocks only one of each sort.
    // They last until the next call.
    const std::vector<RecalledAccess>& conflicts_of(const isa::Region& region, bool written,
                                                    const models::Clock& start);

    [[nodiscard]] size_t size() const { return runs_.size() - unused_.size(); }

private:
    // Any two accesses have a pace; a third confirms it.
    static constexpr uint64_t kStepsBeforeRun = 3;

    // The members [from, to) of a nest.
    struct Run {
        models::Epoch last_epoch = 0;
        uint64_t lowest = UINT64_MAX, highest = 0;  // of their first bytes
        uint64_t from = 0, to = 0;
        uint64_t indexed_to = 0;  // at least `to`
        bool is_closed = false;
        uint64_t times_in_crowd = 0;
        isa::Region indexed;
        boost::container::small_vector<RegionIndex::Handle, 1> handles;
        LoopNest nest;

        // The first member that shares a byte with the region and is not complete at `start`.
        [[nodiscard]] std::optional<uint64_t> first_unordered(const isa::Region& region,
                                                              const models::Clock& start) const;
    };

    size_t open(const LoopPredictor& predictor);
    void close(size_t id);
    void index(size_t id);
    void note_crowding(size_t id);
    void unindex(size_t id);

    models::PerActor<std::unordered_map<uint64_t, Tracker>> trackers_;
    std::deque<Run> runs_;
    std::vector<size_t> unused_;
    // Those that have ended, by core, site, lowest address and length.
    std::multimap<std::tuple<isa::ActorId, isa::SiteId, uint64_t, uint64_t>, size_t> closed_;
    // Those of actors that have ended, likewise but for the core. The latest comes last.
    std::map<std::tuple<isa::SiteId, uint64_t, uint64_t>, std::vector<size_t>> retired_;
    ConflictIndex index_;
    std::vector<RecalledAccess> conflicts_;
};

}  // namespace aicsim::sim
