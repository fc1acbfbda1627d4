#include "sim/history/region_index.hpp"

#include <bit>

namespace aicsim::sim {
namespace {

// Every search visits every group, so further pitches get none.
constexpr size_t kMostGroups = 24;

// How many columns the region spans in a matrix whose rows are `pitch` bytes apart; at most all.
uint64_t width_in(const isa::Region& region, uint64_t pitch) {
    uint64_t width = std::min(region.run_bytes(), pitch);
    for (const auto& [count, stride] : region.dimensions()) {
        const uint64_t step = stride % pitch;
        if (step != 0) width = count > pitch / step ? pitch : std::min(pitch, width + (count - 1) * step);
    }
    return width;
}

}  // namespace

RegionIndex::Group& RegionIndex::group_for(const isa::Region& region) {
    const int bits =
        std::min(62, isa::round_up(static_cast<int>(std::bit_width(region.end() - region.begin())), 2));
    uint64_t pitch = region.dimensions().empty() ? 0 : region.dimensions().back().stride;
    if (pitch != 0 && width_in(region, pitch) > pitch / 4) pitch = 0;
    for (;; pitch = 0) {
        for (Group& group : groups_) {
            if (group.pitch == pitch && group.extent_bits == bits) return group;
        }
        if (pitch == 0 || groups_.size() < kMostGroups) return groups_.emplace_back(Group{pitch, bits});
    }
}

[[gnu::noinline]] RegionIndex::Handle RegionIndex::insert(const isa::Region& region, size_t id) {
    Group& group = group_for(region);
    begin_ = std::min(begin_, region.begin());
    end_ = std::max(end_, region.end());
    group.begin = std::min(group.begin, region.begin());
    group.end = std::max(group.end, region.end());
    group.extent = std::max(group.extent, region.end() - region.begin());
    Members::key_type key{region.begin(), 0};
    if (group.pitch != 0) {
        group.width = std::max(group.width, width_in(region, group.pitch));
        key = {region.begin() >> group.extent_bits, region.begin() % group.pitch};
    }
    return {&group.members, group.members.emplace_hint(group.members.end(), key, id)};
}

void RegionIndex::Group::collect(Members::key_type first, Members::key_type last,
                                 std::vector<size_t>& ids) const {
    for (auto next = members.lower_bound(first); next != members.end() && next->first <= last; ++next)
        ids.push_back(next->second);
}

void RegionIndex::Group::find(const isa::Region& region, std::vector<size_t>& ids) const {
    const uint64_t lowest = region.begin() - std::min(region.begin(), extent - 1);
    const uint64_t highest = region.end() - 1;
    if (pitch == 0) return collect({lowest, 0}, {highest, 0}, ids);

    // A member that overlaps begins in one of `columns` from `first` on, which may wrap round.
    const uint64_t columns = width - 1 + width_in(region, pitch);
    const uint64_t first = (region.begin() % pitch + pitch - (width - 1)) % pitch;
    if (columns >= pitch) return collect({lowest >> extent_bits, 0}, {highest >> extent_bits, pitch}, ids);
    for (auto next = members.lower_bound({lowest >> extent_bits, 0});
         next != members.end() && next->first.first <= highest >> extent_bits;) {
        const uint64_t band = next->first.first;
        collect({band, first}, {band, first + columns - 1}, ids);
        if (first + columns > pitch) collect({band, 0}, {band, first + columns - 1 - pitch}, ids);
        next = members.lower_bound({band + 1, 0});
    }
}

}  // namespace aicsim::sim
