#include "sim/checkers/trails.hpp"

namespace aicsim::sim {
namespace {

constexpr uint64_t kFirstIndexedLength = 16;

// The first number in [from, to) that passes a test which all later ones pass too, and the last one does. It
// is mostly near the start.
template <class Test>
uint64_t first_passing(uint64_t from, uint64_t to, Test passes) {
    for (uint64_t last = to - 1, reach = 0; from < last; reach = 4 * std::min(reach, to) + 3) {
        const uint64_t tried = from + std::min(reach, (last - from) / 2);
        if (passes(tried)) {
            last = tried;
        } else {
            from = tried + 1;
        }
    }
    return from;
}

}  // namespace

[[gnu::noinline]] std::optional<uint64_t> Trails::Trail::first_unordered(const isa::Region& region,
                                                                         const models::Clock& start) const {
    const PastAccess& model = nest.first.access;
    const models::Epoch known = start.of(model.core)[isa::index_of(model.pipe)];
    if (known >= last_epoch || region.end() <= lowest) return std::nullopt;
    const isa::Region& shape = nest.first.footprint.region;
    if (region.begin() >= highest + (shape.end() - shape.begin()) || !indexed.common_byte(region))
        return std::nullopt;

    const uint64_t unordered =
        first_passing(from, to, [&](uint64_t i) { return model.epoch + nest.offset_of(i).epoch > known; });
    if (!nest.touches(unordered, to, region)) return std::nullopt;
    return first_passing(unordered, to, [&](uint64_t i) { return nest.touches(unordered, i + 1, region); });
}

// Shapes that collide merely share a walker.
[[gnu::noinline]] Trails::Walker& Trails::walker(int core, isa::SiteId site, size_t access_index,
                                                 const isa::Region& shape) {
    constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
    const uint64_t shape_bits = (shape.run_bytes() * kOdd + shape.run_count()) * kOdd >> 48U;
    return walkers_[core][shape_bits << 48U | access_index << 32U | site];
}

void Trails::record(Walker& walker, const isa::Access& access, const PastAccess& summary) {
    if (walker.is_taken()) {
        if (!walker.trail) walker.trail = open(walker.pace);
        Trail& trail = trails_[*walker.trail];
        trail.last_epoch = summary.epoch;
        trail.lowest = std::min(trail.lowest, access.region.begin());
        trail.highest = std::max(trail.highest, access.region.begin());
        if (++trail.to > trail.indexed_to) index(*walker.trail);
    } else if (walker.trail) {
        close(*std::exchange(walker.trail, std::nullopt));
    }
    walker.pace.follow(access, summary, walker.is_foreseen);
}

[[gnu::noinline]] size_t Trails::open(const Pace& pace) {
    if (unused_.empty()) {
        unused_.push_back(trails_.size());
        trails_.emplace_back();
    }
    const size_t id = unused_.back();
    unused_.pop_back();
    trails_[id] = {.from = pace.length(), .to = pace.length(), .nest = pace.nest()};
    return id;
}

// It stands in for an earlier walk over the same ground.
[[gnu::noinline]] void Trails::close(size_t id) {
    const Trail& trail = trails_[id];
    const PastAccess& model = trail.nest.first.access;
    const auto key = std::tuple(model.core, model.instruction.site, trail.lowest, trail.to - trail.from);
    const auto [first, end] = closed_.equal_range(key);
    const auto same = std::find_if(first, end, [&](const auto& entry) {
        const Trail& earlier = trails_[entry.second];
        return earlier.from == trail.from && earlier.last_epoch <= trail.last_epoch &&
               earlier.nest.has_ground_of(trail.nest);
    });
    if (same == end) {
        closed_.emplace_hint(end, key, id);
        return;
    }
    RegionIndex::erase(trails_[same->second].handle);
    unused_.push_back(std::exchange(same->second, id));
}

// The index holds whole trips of the outermost loop, and room for the trail to double, so that it is seldom
// changed.
[[gnu::noinline]] void Trails::index(size_t id) {
    Trail& trail = trails_[id];
    if (trail.indexed_to > 0) RegionIndex::erase(trail.handle);
    const uint64_t unit = trail.nest.loops.back().unit;
    const uint64_t first = trail.from / unit * unit;
    trail.indexed_to = isa::round_up(trail.to + std::max(kFirstIndexedLength, trail.to - trail.from), unit);
    trail.indexed = trail.nest.trips(first, trail.nest.loops.size() - 1, (trail.indexed_to - first) / unit);
    // Members that are still to come may lie below address zero.
    if (trail.indexed.begin() > trail.lowest) trail.indexed = {isa::Space::Gm, 0, uint64_t{1} << 60U};
    trail.handle = index_.insert(trail.indexed, trail.nest.first.footprint.written, id);
}

const std::vector<Recollection>& Trails::conflicts_of(const isa::Region& region, bool written,
                                                      const models::Clock& start) {
    conflicts_.clear();
    std::vector<size_t>& candidates = index_.candidates(region, written);
    // The index's own order depends on where the host put a buffer.
    if (candidates.size() > 1) std::ranges::sort(candidates);
    for (const size_t id : candidates) {
        const Trail& trail = trails_[id];
        const PastAccess& model = trail.nest.first.access;
        const auto tells_the_same = [&](const Recollection& found) {
            return found.access.is_sort_of(model) && !start.is_near(model.core) &&
                   !start.is_near(found.access.core) &&
                   found.footprint.region.has_shape_of(trail.nest.first.footprint.region);
        };
        if (std::ranges::any_of(conflicts_, tells_the_same)) continue;
        if (const auto member = trail.first_unordered(region, start))
            conflicts_.push_back(trail.nest.member(*member));
    }
    return conflicts_;
}

}  // namespace aicsim::sim
