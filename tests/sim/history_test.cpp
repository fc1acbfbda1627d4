// The compressed records of GM accesses, against comparing every access with every earlier one.
#include "sim/history/strided_runs.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "sim/history/scattered_accesses.hpp"

namespace aicsim::sim {
namespace {

constexpr uint64_t kBase = uint64_t{1} << 32U;

class Shapes {
public:
    explicit Shapes(unsigned seed) : random_(seed) {}

    int64_t below(int64_t limit) { return static_cast<int64_t>(random_() % static_cast<uint64_t>(limit)); }
    int64_t pitch() { return std::array{96, 256, 256, 1000, 4096}[below(5)]; }

    isa::Region region() {
        isa::Region region(isa::Space::Gm, kBase + below(1 << 15), 1 + below(40));
        for (int64_t rank = below(3); rank > 0; --rank) region = region.repeated(1 + below(9), pitch());
        return region;
    }

private:
    std::mt19937_64 random_;
};

TEST(RegionIndex, FindsEveryRegionThatOverlaps) {
    Shapes shapes(1);
    RegionIndex index;
    std::vector<isa::Region> regions;
    size_t overlaps = 0;
    while (regions.size() < 1500) {
        const isa::Region region = shapes.region();
        std::vector<size_t> found;
        index.find(region, found);
        for (size_t id = 0; id < regions.size(); ++id) {
            if (!regions[id].overlaps(region)) continue;
            ++overlaps;
            ASSERT_EQ(std::ranges::count(found, id), 1) << regions.size() << " and " << id;
        }
        index.insert(region, regions.size());
        regions.push_back(region);
    }
    EXPECT_GT(overlaps, 1000);
}

TEST(RegionIndex, TellsTheStripsOfAMatrixApart) {
    const auto strip = [](size_t i) {
        return isa::Region(isa::Space::Gm, kBase + 32 * i, 32).repeated(64, 32000);
    };
    RegionIndex index;
    for (size_t i = 0; i < 1000; ++i) index.insert(strip(i), i);
    std::vector<size_t> found;
    index.find(strip(500), found);
    EXPECT_EQ(found, std::vector<size_t>{500});
}

TEST(ScatteredAccesses, NameTheLatestOfEachAccessThatConflicts) {
    Shapes shapes(4);
    ScatteredAccesses records;
    // The epoch, by site, address and length. Even sites write.
    std::map<std::tuple<isa::SiteId, uint64_t, uint64_t>, models::Epoch> plain;
    size_t conflicts = 0;
    for (models::Epoch epoch = 1; epoch < 3000; ++epoch) {
        const auto site = static_cast<isa::SiteId>(1 + shapes.below(4));
        const isa::Region run(isa::Space::Gm, kBase + 61 * shapes.below(500),
                              std::array{1, 4, 5, 64, 700}[shapes.below(5)]);
        if (records.has_room_for({run, site % 2 == 0})) {
            records.remember(run, site % 2 == 0, {{site, "store"}, epoch, {}, epoch});
            plain[{site, run.begin(), run.bytes()}] = epoch;
        }
        const Footprint asked{shapes.region(), epoch % 2 == 0};
        models::Clock start({}, {});
        start.advance(isa::index_of(isa::Pipe::S), epoch / 2);
        decltype(plain) expected;
        std::ranges::copy_if(plain, std::inserter(expected, expected.end()), [&](const auto& entry) {
            const auto [at, address, bytes] = entry.first;
            return (asked.written || at % 2 == 0) && entry.second > epoch / 2 &&
                   asked.region.overlaps({isa::Space::Gm, address, bytes});
        });
        decltype(plain) found;
        for (const auto& [footprint, access] : records.conflicts_of(asked, start))
            found[{access.instruction.site, footprint.region.begin(), footprint.region.bytes()}] =
                access.epoch;
        ASSERT_EQ(found, expected) << epoch;
        conflicts += found.size();
    }
    EXPECT_GT(conflicts, 1000);
}

// Walks of one core, of which it keeps those accesses that went into runs.
class Walks {
public:
    void walk(isa::SiteId site, isa::Region region, int64_t step, int64_t length) {
        for (; length > 0; --length, region.shift(step)) {
            const PastAccess summary{{site, "TSTORE"},        ++epoch, {}, epoch, isa::Pipe::Mte3,
                                     isa::Access::Kind::Write};
            StridedRuns::Tracker& tracker = runs.tracker({}, site, 0, region);
            const bool is_taken = tracker.takes(region, summary);
            runs.record(tracker, {region, isa::Access::Kind::Write}, summary);
            if (is_taken) taken.push_back({{region, true}, summary});
        }
    }

    const std::vector<RecalledAccess>& conflicts_of(const isa::Region& region, models::Epoch known) {
        models::Clock start({}, {});
        start.advance(isa::index_of(isa::Pipe::Mte3), known);
        return runs.conflicts_of(region, false, start);
    }

    StridedRuns runs;
    std::vector<RecalledAccess> taken;
    models::Epoch epoch = 0;
};

TEST(StridedRuns, NameExactlyTheSitesOfUnorderedAccessesThatOverlap) {
    Shapes shapes(2);
    Walks walks;
    for (int i = 0; i < 60; ++i) {
        const auto site = static_cast<isa::SiteId>(1 + shapes.below(20));
        const isa::Region first = shapes.region();
        const int64_t step =
            (shapes.below(2) == 0 ? shapes.pitch() : 1 + shapes.below(64)) * (i % 3 == 0 ? -1 : 1);
        const int64_t length = shapes.below(i % 2 == 0 ? 70 : 6);
        const std::array outer_steps{shapes.below(3) * shapes.pitch(), -shapes.pitch()};
        const int64_t rows = 1 + shapes.below(4);
        for (int64_t trip = shapes.below(i % 2 == 0 ? 3 : 20); trip >= 0; --trip) {
            isa::Region start = first;
            start.shift(trip % rows * outer_steps[0] + trip / rows * outer_steps[1]);
            walks.walk(site, start, step, shapes.below(10) == 0 ? shapes.below(70) : length);
        }
    }
    size_t races = 0;
    for (int i = 0; i < 3000; ++i) {
        const isa::Region region = shapes.region();
        const auto known = static_cast<models::Epoch>(shapes.below(walks.epoch));
        std::set<isa::SiteId> expected;
        for (const auto& [footprint, access] : walks.taken) {
            if (access.epoch > known && footprint.region.overlaps(region))
                expected.insert(access.instruction.site);
        }
        std::set<isa::SiteId> found;
        for (const auto& [footprint, access] : walks.conflicts_of(region, known)) {
            EXPECT_TRUE(access.epoch > known && footprint.region.overlaps(region));
            found.insert(access.instruction.site);
        }
        ASSERT_EQ(found, expected) << i;
        races += found.size();
    }
    EXPECT_GT(races, 1000);
}

TEST(StridedRuns, KeepFewRecordsOfAWalkThatRepeatsAtNoSteadyPace) {
    Shapes shapes(3);
    Walks walks;
    for (int pass = 0; pass < 500; ++pass) {
        walks.epoch += shapes.below(1000);
        walks.walk(1, {isa::Space::Gm, kBase, 64}, 64, 100);
    }
    EXPECT_LE(walks.runs.size(), 10);
    const auto& conflicts = walks.conflicts_of({isa::Space::Gm, kBase + 64 * 90, 1}, walks.epoch - 100);
    ASSERT_EQ(conflicts.size(), 1);
    EXPECT_EQ(conflicts.front().access.epoch, walks.epoch - 9);
}

TEST(StridedRuns, KeepFewRecordsOfNestedLoopsWhereverTheyJoinThem) {
    for (const int64_t inner : {2, 3, 4, 9}) {
        for (int64_t skipped = 0; skipped < 5 * inner; ++skipped) {
            Walks walks;
            for (int64_t i = skipped; i < 100 * 5 * inner; ++i) {
                const int64_t offset = i % inner * 64 + i / inner % 5 * 1000 + i / inner / 5 * 7000;
                walks.walk(1, {isa::Space::Gm, kBase + offset, 64}, 0, 1);
            }
            EXPECT_LE(walks.runs.size(), 10) << inner << " from " << skipped;
            EXPECT_GE(walks.taken.size() + 20, walks.epoch) << inner << " from " << skipped;
        }
    }
}

}  // namespace
}  // namespace aicsim::sim
