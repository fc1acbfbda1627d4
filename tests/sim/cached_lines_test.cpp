// Stretches of cache lines, against one record for each line.
#include "sim/checkers/cached_lines.hpp"

#include <gtest/gtest.h>

#include <random>

namespace aicsim::sim {
namespace {

constexpr uint64_t kLine = isa::kCacheLineBytes;

void store(Copies& copies, isa::ActorId core, models::Epoch epoch, uint64_t mask) {
    auto copy = std::ranges::find(copies, core, &Copy::actor);
    if (copy == copies.end()) copy = copies.insert(copy, Copy{core});
    copy->stored |= mask;
    copy->at = {epoch, mask == 1 ? epoch + 1 : Copy::kNever};
}

bool are_same(const Copies& a, const Copies& b) {
    return std::ranges::equal(a, b, [](const Copy& x, const Copy& y) {
        return x.actor == y.actor && x.stored == y.stored && x.at == y.at;
    });
}

TEST(CachedLines, GiveBackWhatWasDoneToEachLine) {
    std::mt19937_64 random(5);
    for (int trial = 0; trial < 100; ++trial) {
        CachedLines lines;
        std::map<uint64_t, Copies> plain;
        models::Epoch epoch = 0;
        for (int walk = 0; walk < 8; ++walk) {
            const uint64_t step = (random() % 7 - 3) * kLine;
            const auto core = static_cast<isa::ActorId>(random() % 2);
            const uint64_t mask = 1 + random() % 2;
            uint64_t line = (200 + random() % 100) * kLine;
            for (uint64_t rest = random() % 50; rest > 0; --rest, line += step) {
                epoch += random() % 30 == 0 ? 3 : 2;
                store(lines.open(line), core, epoch, mask);
                store(plain[line], core, epoch, mask);
            }
        }
        for (uint64_t line = 0; line < 500 * kLine; line += kLine) {
            const auto next = plain.lower_bound(line);
            ASSERT_EQ(lines.next_known(line), next == plain.end() ? UINT64_MAX : next->first);
        }
        for (const auto& [line, copies] : plain) ASSERT_TRUE(are_same(lines.open(line), copies)) << trial;
    }
}

TEST(CachedLines, SteadyWalksTakeNoMoreRoomAsTheyGoOn) {
    CachedLines lines;
    CachedLines::Marks marks;
    for (models::Epoch i = 0; i < 10'000; ++i) {
        for (const uint64_t line : {i * kLine, (100'000 - 3 * i) * kLine}) {
            store(lines.open(line), isa::ActorId{0}, 5 * i, 2);
            lines.mark(marks, line);
        }
    }
    EXPECT_LE(lines.stretch_count(), 10);
    EXPECT_LE(marks.lines.size(), 100);

    uint64_t visited = 0;
    lines.visit(marks, [&](uint64_t /*first*/, CachedLines::Stretch& stretch) {
        visited += stretch.count;
        stretch.copies.clear();
    });
    EXPECT_EQ(visited, 20'000);
    EXPECT_TRUE(lines.empty());
}

}  // namespace
}  // namespace aicsim::sim
