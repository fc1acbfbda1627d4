// Short accesses to GM that keep no pace, in a fifteenth of the room that their cells would take.
#pragma once

#include "sim/history/shadow.hpp"

namespace aicsim::sim {

class ScatteredAccesses {
public:
    // False also where several lie already, since a cell is quicker there.
    [[nodiscard]] bool has_room_for(const Footprint& footprint) const;
    void remember(const isa::Region& region, bool written, const PastAccess& access);

    // Those that conflict with the footprint and are not complete at `start`. They last until the next call.
    const std::vector<RecalledAccess>& conflicts_of(const Footprint& footprint, const models::Clock& start);

    [[nodiscard]] bool empty() const { return models_.empty(); }

private:
    struct Record {
        uint64_t address;
        uint64_t order;
        models::Epoch epoch;
        uint32_t model;
    };
    // What the records of one access of one site on one core have in common.
    struct Model {
        uint64_t bytes;
        PastAccess access;
    };
    // ScatteredAccesses of similar length, so that a search looks back a bounded way. Each page is sorted by
    // address.
    using Pages = std::map<uint64_t, std::vector<Record>>;

    static constexpr size_t kLengthClasses = 7;

    void collect(const Pages& pages, size_t length_class, const isa::Region& region, bool written,
                 const models::Clock& start);

    std::array<std::array<Pages, kLengthClasses>, 2> pages_;  // of reads, and of writes
    std::vector<Model> models_;
    std::map<std::tuple<isa::ActorId, isa::SiteId, uint64_t, uint64_t>, uint32_t> model_numbers_;
    std::vector<RecalledAccess> conflicts_;
};

}  // namespace aicsim::sim
