// The cache's pages, ring and runs of lines, against a plain queue.
#include "models/timing/line_cache.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <random>

namespace aicsim::models {
namespace {

class PlainCache {
public:
    PlainCache(uint64_t lines, bool starts_warm)
        : lines_(lines), free_hits_(starts_warm ? static_cast<int64_t>(lines) : 0) {}

    void access(uint64_t number, bool writes, LineCache::Parts parts, LineCache::Outcome& outcome) {
        auto line = std::ranges::find(held_, number, &Line::number);
        if (line == held_.end()) {
            if (held_.size() == lines_) {
                outcome.written_back += held_.front().is_dirty ? 1 : 0;
                held_.pop_front();
            }
            line = held_.insert(held_.end(), {number, free_hits_-- > 0 ? 0xFFU : 0U});
        }
        outcome.missed_lines += (parts & ~line->parts) != 0 ? 1 : 0;
        outcome.missed_parts += std::popcount(parts & ~line->parts);
        line->parts |= parts;
        line->is_dirty |= writes;
    }

private:
    struct Line {
        uint64_t number;
        unsigned parts;
        bool is_dirty = false;
    };

    uint64_t lines_;
    int64_t free_hits_;
    std::deque<Line> held_;
};

TEST(LineCache, EvictsTheOldestLineAndWritesItBackIfItWasWritten) {
    std::mt19937_64 random(3);
    for (const uint64_t lines : {1, 7, 100, 300}) {
        for (const bool starts_warm : {false, true}) {
            LineCache cache(lines, starts_warm);
            PlainCache plain(lines, starts_warm);
            for (uint64_t i = 0; i < 2000; ++i) {
                const uint64_t count = 1 + random() % 40;
                const uint64_t first = i / 50 * 700 + (i % 100 < 30 ? i % 100 * 40 : random() % 400);
                const bool writes = random() % 3 == 0;
                const auto parts = static_cast<LineCache::Parts>(1 + random() % 15);
                LineCache::Outcome expected;
                for (uint64_t line = first; line < first + count; ++line)
                    plain.access(line, writes, parts, expected);
                const LineCache::Outcome outcome = cache.access(first, writes, parts, count);
                ASSERT_EQ(std::tuple(outcome.missed_lines, outcome.missed_parts, outcome.written_back),
                          std::tuple(expected.missed_lines, expected.missed_parts, expected.written_back))
                    << lines << " lines, access " << i;
            }
        }
    }
}

}  // namespace
}  // namespace aicsim::models
