// Which lines a cache holds. It is fully associative and evicts the oldest line, so that hits do not depend
// on where the host happened to put a buffer.
#pragma once

#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "models/timing/dirty_ring.hpp"

namespace aicsim::models {

class LineCache {
public:
    using Parts = uint8_t;  // of a line, a bit for each
    static constexpr uint64_t kMostParts = 8;

    struct Outcome {
        uint64_t missed_lines = 0, missed_parts = 0;
        uint64_t written_back = 0;  // written lines that had to make room
    };

    // A warm cache is taken to hold the first lines that are asked of it, as many as fit.
    LineCache(uint64_t lines, bool starts_warm) : lines_(lines), starts_warm_(starts_warm), dirty_(lines) {}

    // The same parts of `count` lines in a row.
    Outcome access(uint64_t line, bool writes, Parts parts = 1, uint64_t count = 1);

    void prefetch(uint64_t line) const {
        const Bookmark& bookmark = bookmarks_[line / kPageLines & (bookmarks_.size() - 1)];
        if (bookmark.entries != nullptr) __builtin_prefetch(&bookmark.entries[line % kPageLines]);
    }

    void drop(uint64_t line);
    void drop_all() { dropped_until_ = arrivals_; }

private:
    static constexpr uint64_t kPageLines = 256;
    // Lines that arrived one after another.
    struct Run {
        uint32_t first, end;
        uint64_t first_entry;
    };
    // A stream fills a page with a few runs in rising order. Any other use unpacks them into entries.
    struct Page {
        uint64_t newest = 0;  // of its arrivals
        // For each line, its place among the arrivals, from 1, and below that its parts.
        std::vector<uint64_t> entries;
        boost::container::static_vector<Run, 18> runs;
    };
    using Pages = std::unordered_map<uint64_t, Page>;

    struct Bookmark {
        uint64_t number = UINT64_MAX;
        Page* page = nullptr;
        uint64_t* entries = nullptr;  // null while the page is packed
    };

    Bookmark& page_of(uint64_t line) {
        const uint64_t number = line / kPageLines;
        Bookmark& bookmark = bookmarks_[number & (bookmarks_.size() - 1)];
        return bookmark.number == number ? bookmark : find_page(number);
    }
    [[nodiscard]] bool is_held(uint64_t arrival) const {
        return arrival > dropped_until_ && arrivals_ - arrival < lines_;
    }
    void touch(uint64_t& entry, bool writes, Parts parts, Outcome& outcome);
    // The entry of the first of `count` new lines.
    uint64_t admit(uint64_t count, bool writes, Parts parts, Outcome& outcome);
    // Brings in lines up to the first that is held, and returns their number.
    uint64_t admit_missing(std::span<uint64_t> entries, bool writes, Parts parts, Outcome& outcome);
    static void unpack(Bookmark& place);
    Bookmark& find_page(uint64_t number);
    void drop_stale_pages();

    uint64_t lines_;
    bool starts_warm_;
    uint64_t arrivals_ = 0;
    uint64_t dropped_until_ = 0;
    Pages pages_;
    std::vector<Pages::node_type> stale_pages_;  // they hold no line, so they are as good as new
    size_t most_pages_ = 0;                      // before the stale ones go
    std::vector<Bookmark> bookmarks_ = std::vector<Bookmark>(1);  // a power of two, by page number
    DirtyRing dirty_;
};

}  // namespace aicsim::models
