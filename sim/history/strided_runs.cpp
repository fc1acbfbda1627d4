#include "sim/history/strided_runs.hpp"

namespace aicsim::sim {
namespace {

constexpr uint64_t kFirstIndexedLength = 16;
constexpr size_t kCrowd = 4;
constexpr ptrdiff_t kRecentRuns = 96;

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

[[gnu::noinline]] std::optional<uint64_t> StridedRuns::Run::first_unordered(
    const isa::Region& region, const models::Clock& start) const {
    const PastAccess& model = nest.first.access;
    const models::Epoch known = start.of(model.actor)[isa::index_of(model.pipe)];
    if (known >= last_epoch || region.end() <= lowest) return std::nullopt;
    const isa::Region& shape = nest.first.footprint.region;
    if (region.begin() >= highest + (shape.end() - shape.begin()) || !indexed.common_byte(region))
        return std::nullopt;

    const uint64_t unordered =
        first_passing(from, to, [&](uint64_t i) { return model.epoch + nest.offset_of(i).epoch > known; });
    if (!nest.touches(unordered, to, region)) return std::nullopt;
    return first_passing(unordered, to, [&](uint64_t i) { return nest.touches(unordered, i + 1, region); });
}

// Shapes that collide merely share a tracker.
[[gnu::noinline]] StridedRuns::Tracker& StridedRuns::tracker(isa::ActorId actor, isa::SiteId site,
                                                             size_t access_index, const isa::Region& shape) {
    constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
    const uint64_t shape_bits = (shape.run_bytes() * kOdd + shape.run_count()) * kOdd >> 48U;
    return trackers_[actor][shape_bits << 48U | access_index << 32U | site];
}

void StridedRuns::record(Tracker& tracker, const isa::Access& access, const PastAccess& summary) {
    if (tracker.is_taken()) {
        if (!tracker.run) tracker.run = open(tracker.predictor);
        Run& run = runs_[*tracker.run];
        run.last_epoch = summary.epoch;
        run.lowest = std::min(run.lowest, access.region.begin());
        run.highest = std::max(run.highest, access.region.begin());
        if (++run.to > run.indexed_to) index(*tracker.run);
    } else if (tracker.run) {
        close(*std::exchange(tracker.run, std::nullopt));
    }
    tracker.predictor.follow(access, summary, tracker.is_foreseen);
}

[[gnu::noinline]] size_t StridedRuns::open(const LoopPredictor& predictor) {
    if (unused_.empty()) {
        unused_.push_back(runs_.size());
        runs_.emplace_back();
    }
    const size_t id = unused_.back();
    unused_.pop_back();
    runs_[id] = {.from = predictor.length(), .to = predictor.length(), .nest = predictor.nest()};
    return id;
}

// It stands in for an earlier walk over the same ground.
[[gnu::noinline]] void StridedRuns::close(size_t id) {
    const Run& run = runs_[id];
    const PastAccess& model = run.nest.first.access;
    const auto key = std::tuple(model.actor, model.instruction.site, run.lowest, run.to - run.from);
    const auto [first, end] = closed_.equal_range(key);
    const auto same = std::find_if(first, end, [&](const auto& entry) {
        const Run& earlier = runs_[entry.second];
        return earlier.from == run.from && earlier.last_epoch <= run.last_epoch &&
               earlier.nest.has_ground_of(run.nest);
    });
    if (same == end) {
        closed_.emplace_hint(end, key, id);
    } else {
        unindex(same->second);
        unused_.push_back(std::exchange(same->second, id));
    }
    runs_[id].is_closed = true;
}

void StridedRuns::retire(isa::ActorId actor, const models::Clock& at_start) {
    if (!at_start.background()) return;
    std::vector<size_t> own;
    for (const auto& [key, tracker] : trackers_[actor]) {
        if (tracker.run) own.push_back(*tracker.run);
    }
    for (auto next = closed_.lower_bound({actor, 0, 0, 0});
         next != closed_.end() && std::get<0>(next->first) == actor;)
        own.push_back(closed_.extract(next++).mapped());
    std::ranges::sort(own);
    for (const size_t id : own) {
        const Run& run = runs_[id];
        const PastAccess& model = run.nest.first.access;
        std::vector<size_t>& alike = retired_[{model.instruction.site, run.lowest, run.to - run.from}];
        const auto end = alike.rbegin() + std::min(std::ssize(alike), kRecentRuns);
        const auto found = std::find_if(alike.rbegin(), end, [&](size_t other) {
            const Run& earlier = runs_[other];
            return earlier.from == run.from && earlier.nest.first.access.is_sort_of(model) &&
                   at_start.has_ended(earlier.nest.first.access.actor) &&
                   earlier.nest.has_ground_of(run.nest);
        });
        if (found != end) {
            unindex(*found);
            unused_.push_back(*found);
            alike.erase(std::next(found).base());
        }
        alike.push_back(id);
    }
}

void StridedRuns::unindex(size_t id) {
    for (const RegionIndex::Handle& handle : std::exchange(runs_[id].handles, {})) RegionIndex::erase(handle);
}

// Runs with wide strides lie across each other, and every search finds them all. Once one has been found in a
// crowd as often as it has members, it is cheaper to index those.
void StridedRuns::note_crowding(size_t id) {
    Run& run = runs_[id];
    if (!run.is_closed || ++run.times_in_crowd != run.to - run.from) return;
    unindex(id);
    for (uint64_t member = run.from; member < run.to; ++member) {
        const Footprint footprint = run.nest.member(member).footprint;
        run.handles.push_back(index_.insert(footprint.region, footprint.written, id));
    }
}

// The index holds whole trips of the outermost loop, and room for the run to double, so that it is seldom
// changed.
[[gnu::noinline]] void StridedRuns::index(size_t id) {
    Run& run = runs_[id];
    unindex(id);
    const uint64_t unit = run.nest.loops.back().unit;
    const uint64_t first = run.from / unit * unit;
    run.indexed_to = isa::round_up(run.to + std::max(kFirstIndexedLength, run.to - run.from), unit);
    run.indexed = run.nest.trips(first, run.nest.loops.size() - 1, (run.indexed_to - first) / unit);
    // Members that are still to come may lie below address zero.
    if (run.indexed.begin() > run.lowest) run.indexed = {isa::Space::Gm, 0, uint64_t{1} << 60U};
    run.handles = {index_.insert(run.indexed, run.nest.first.footprint.written, id)};
}

const std::vector<RecalledAccess>& StridedRuns::conflicts_of(const isa::Region& region, bool written,
                                                             const models::Clock& start) {
    conflicts_.clear();
    std::vector<size_t>& candidates = index_.candidates(region, written);
    // The index's own order depends on where the host put a buffer.
    if (candidates.size() > 1) {
        std::ranges::sort(candidates);
        candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
    }
    for (const size_t id : candidates) {
        const Run& run = runs_[id];
        const PastAccess& model = run.nest.first.access;
        const auto tells_the_same = [&](const RecalledAccess& found) {
            return found.access.is_sort_of(model) && !start.is_near(model.actor) &&
                   !start.is_near(found.access.actor) &&
                   found.footprint.region.has_shape_of(run.nest.first.footprint.region);
        };
        if (std::ranges::any_of(conflicts_, tells_the_same)) continue;
        if (const auto member = run.first_unordered(region, start))
            conflicts_.push_back(run.nest.member(*member));
    }
    for (size_t i = 0; candidates.size() > kCrowd && i < candidates.size(); ++i) note_crowding(candidates[i]);
    return conflicts_;
}

}  // namespace aicsim::sim
