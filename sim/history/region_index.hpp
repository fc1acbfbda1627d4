// Finds, among many regions, the few that may overlap another. Strips of one matrix are told apart by their
// columns, though their bounding boxes overlap.
#pragma once

#include <list>
#include <map>
#include <vector>

#include "isa/region.hpp"

namespace aicsim::sim {

class RegionIndex {
    // The band of addresses in which a region begins, and its first column.
    using Members = std::multimap<std::pair<uint64_t, uint64_t>, size_t>;

public:
    struct Handle {
        Members* members = nullptr;
        Members::iterator place;
    };

    Handle insert(const isa::Region& region, size_t id);
    static void erase(const Handle& handle) { handle.members->erase(handle.place); }

    // Appends the id of every region that overlaps, and of some that do not.
    void find(const isa::Region& region, std::vector<size_t>& ids) const {
        const uint64_t end = region.end();
        if (region.begin() >= end_ || begin_ >= end) return;
        for (const Group& group : groups_) {
            if (region.begin() < group.end && group.begin < end) group.find(region, ids);
        }
    }

private:
    // Regions of one pitch and of similar size, so that a search looks back a bounded way.
    struct Group {
        uint64_t pitch;  // zero for those that are told apart by address alone
        int extent_bits;
        uint64_t extent = 0, width = 0;  // the largest
        uint64_t begin = UINT64_MAX, end = 0;
        Members members;

        void find(const isa::Region& region, std::vector<size_t>& ids) const;
        void collect(Members::key_type first, Members::key_type last, std::vector<size_t>& ids) const;
    };

    Group& group_for(const isa::Region& region);

    uint64_t begin_ = UINT64_MAX, end_ = 0;
    std::list<Group> groups_;
};

// Regions that were read or written, of which a read can conflict only with the latter.
class ConflictIndex {
public:
    RegionIndex::Handle insert(const isa::Region& region, bool written, size_t id) {
        return (written ? written_ : read_).insert(region, id);
    }

    // In no fixed order, and with some that do not overlap. They last until the next call.
    std::vector<size_t>& candidates(const isa::Region& region, bool written) {
        candidates_.clear();
        written_.find(region, candidates_);
        if (written) read_.find(region, candidates_);
        return candidates_;
    }

private:
    RegionIndex read_, written_;
    std::vector<size_t> candidates_;
};

}  // namespace aicsim::sim
