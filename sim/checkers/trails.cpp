#include "sim/checkers/trails.hpp"

namespace aicsim::sim {
namespace {

constexpr uint64_t kFirstIndexedLength = 16;

bool are_alike(const PastAccess& a, const PastAccess& b) {
    return a.pipe == b.pipe && a.kind == b.kind && a.role == b.role && a.operand == b.operand &&
           a.instruction.hidden == b.instruction.hidden;
}

}  // namespace

bool Trail::goes_on_with(const isa::Region& region, const PastAccess& access) const {
    return region.begin() == first.region.begin() + length * static_cast<uint64_t>(step) &&
           access.epoch == first_access.epoch + length * epoch_step &&
           access.order == first_access.order + length * order_step && are_alike(access, first_access) &&
           region.has_shape_of(first.region);
}

isa::Region Trail::members(uint64_t from, uint64_t to) const {
    isa::Region region = first.region;
    region.shift(from * static_cast<uint64_t>(step));
    return region.repeated(static_cast<int64_t>(to - from), step);
}

std::optional<Trail::Member> Trail::first_unordered(const isa::Region& region,
                                                    const models::Clock& start) const {
    const models::Epoch known = start.of(first_access.core)[isa::index_of(first_access.pipe)];
    if (known >= first_access.epoch + (length - 1) * epoch_step) return std::nullopt;
    const uint64_t last_shift = (length - 1) * static_cast<uint64_t>(step);
    if (region.begin() >= first.region.end() + (step > 0 ? last_shift : 0) ||
        region.end() <= first.region.begin() + (step > 0 ? 0 : last_shift))
        return std::nullopt;

    uint64_t from = known < first_access.epoch ? 0 : (known - first_access.epoch) / epoch_step + 1;
    if (!members(from, length).common_byte(region)) return std::nullopt;
    for (uint64_t to = length; to - from > 1;) {
        const uint64_t middle = from + (to - from) / 2;
        (members(from, middle).common_byte(region) ? to : from) = middle;
    }
    Member member{{members(from, from + 1), first.written}, first_access};
    member.access.epoch += static_cast<models::Epoch>(from * epoch_step);
    member.access.order += from * order_step;
    return member;
}

[[gnu::noinline]] Trails::Walker& Trails::walker(int core, isa::SiteId site, size_t access_index) {
    Walker& walker = walkers_[core][access_index << 32U | site];
    walker.access_index = access_index;
    return walker;
}

void Trails::record(Walker& walker, bool is_taken, const isa::Access& access, const PastAccess& summary) {
    Trail& pace = walker.pace;
    if (is_taken) {
        ++pace.length;
        if (!walker.trail) begin_trail(walker, access, summary);
        Kept& trail = trails_[*walker.trail];
        if (++trail.length > trail.indexed_length) index(*walker.trail);
        if (walker.outdated && trail.length >= trails_[*walker.outdated].length) {
            RegionIndex::erase(trails_[*walker.outdated].handle);
            unused_.push_back(*std::exchange(walker.outdated, std::nullopt));
        }
        return;
    }
    const isa::Region& region = access.region;
    if (pace.length == 1) {
        pace.step = static_cast<int64_t>(region.begin() - pace.first.region.begin());
        pace.epoch_step = summary.epoch - pace.first_access.epoch;
        pace.order_step = summary.order - pace.first_access.order;
    }
    const bool can_repeat = region.dimensions().size() < isa::Region::kMostDimensions;
    if (pace.length > 0 && pace.step != 0 && can_repeat && pace.goes_on_with(region, summary)) {
        ++pace.length;
    } else {
        walker = {walker.access_index, {{region, access.writes()}, summary, 1}};
    }
}

[[gnu::noinline]] void Trails::begin_trail(Walker& walker, const isa::Access& access,
                                           const PastAccess& summary) {
    if (unused_.empty()) {
        unused_.push_back(trails_.size());
        trails_.emplace_back();
    }
    const size_t id = unused_.back();
    unused_.pop_back();
    const Trail& pace = walker.pace;
    trails_[id] = {
        {{access.region, access.writes()}, summary, 0, pace.step, pace.epoch_step, pace.order_step}};
    walker.trail = id;

    const auto [latest, is_first] = by_start_.try_emplace(
        {summary.core, summary.instruction.site, access.region.begin(), walker.access_index}, id);
    if (is_first) return;
    const size_t earlier_id = std::exchange(latest->second, id);
    const Trail& earlier = trails_[earlier_id];
    if (earlier.step == pace.step && earlier.first.region == access.region &&
        are_alike(earlier.first_access, summary))
        walker.outdated = earlier_id;
}

// The index holds room for the trail to double, so that it is seldom changed.
[[gnu::noinline]] void Trails::index(size_t id) {
    Kept& trail = trails_[id];
    if (trail.indexed_length > 0) RegionIndex::erase(trail.handle);
    trail.indexed_length = std::max(kFirstIndexedLength, 2 * trail.indexed_length);
    if (trail.step < 0) {
        const uint64_t steps_to_zero = trail.first.region.begin() / -static_cast<uint64_t>(trail.step);
        trail.indexed_length = std::min(trail.indexed_length, steps_to_zero + 1);
    }
    trail.handle =
        index_.insert(trail.members(0, trail.indexed_length), trail.first.written, id);
}

const std::vector<Trail::Member>& Trails::conflicts_of(const isa::Region& region,
                                                                         bool written,
                                                                         const models::Clock& start) {
    conflicts_.clear();
    std::vector<size_t>& candidates = index_.candidates(region, written);
    // The index's own order depends on where the host put a buffer.
    if (candidates.size() > 1) std::ranges::sort(candidates);
    for (const size_t id : candidates) {
        if (auto member = trails_[id].first_unordered(region, start)) conflicts_.push_back(*member);
    }
    return conflicts_;
}

}  // namespace aicsim::sim
