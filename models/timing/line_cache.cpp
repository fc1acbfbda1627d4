#include "models/timing/line_cache.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace aicsim::models {
namespace {

constexpr size_t kFewestPages = 8;

}  // namespace

LineCache::Outcome LineCache::access(uint64_t line, bool writes, Parts parts, uint64_t count) {
    Outcome outcome;
    for (const uint64_t end = line + count; line < end;) {
        Bookmark& place = page_of(line);
        const auto first = static_cast<uint32_t>(line % kPageLines);
        if (place.entries != nullptr && is_held(place.entries[first] >> kMostParts)) {
            touch(place.entries[first], writes, parts, outcome);
            ++line;
            continue;
        }
        // It stays within the page and the ring, and so on one side of the cache's filling up.
        const uint64_t most = std::min({end - line, kPageLines - first, dirty_.room_before_wrapping()});
        auto& runs = place.page->runs;
        if (place.entries != nullptr) {
            line += admit_missing({place.entries + first, most}, writes, parts, outcome);
        } else if (runs.empty() || (runs.size() < runs.capacity() && runs.back().end <= first)) {
            runs.push_back({first, static_cast<uint32_t>(first + most), admit(most, writes, parts, outcome)});
            line += most;
        } else {
            unpack(place);
            continue;
        }
        place.page->newest = arrivals_;
    }
    return outcome;
}

void LineCache::drop(uint64_t line) {
    Bookmark& place = page_of(line);
    if (place.entries == nullptr) unpack(place);
    place.entries[line % kPageLines] = 0;
}

void LineCache::touch(uint64_t& entry, bool writes, Parts parts, Outcome& outcome) {
    if (writes) dirty_.mark(arrivals_ - (entry >> kMostParts));
    const auto missed = static_cast<Parts>(parts & ~entry);
    if (missed == 0) return;
    entry |= parts;
    ++outcome.missed_lines;
    outcome.missed_parts += std::popcount(missed);
}

uint64_t LineCache::admit(uint64_t count, bool writes, Parts parts, Outcome& outcome) {
    const bool is_warm = starts_warm_ && arrivals_ < lines_;
    const uint64_t first_entry = (arrivals_ + 1) << kMostParts | (is_warm ? UINT8_MAX : parts);
    arrivals_ += count;
    outcome.written_back += dirty_.add(count, writes);
    if (!is_warm) {
        outcome.missed_lines += count;
        outcome.missed_parts += count * (parts == 1 ? 1 : std::popcount(parts));
    }
    return first_entry;
}

uint64_t LineCache::admit_missing(std::span<uint64_t> entries, bool writes, Parts parts, Outcome& outcome) {
    uint64_t count = 1;
    while (count < entries.size() && !is_held(entries[count] >> kMostParts)) ++count;
    const uint64_t first_entry = admit(count, writes, parts, outcome);
    for (uint64_t i = 0; i < count; ++i) entries[i] = first_entry + (i << kMostParts);
    return count;
}

[[gnu::noinline]] void LineCache::unpack(Bookmark& place) {
    place.page->entries.resize(kPageLines);
    place.entries = place.page->entries.data();
    for (const Run& run : place.page->runs) {
        for (uint64_t line = run.first; line < run.end; ++line)
            place.entries[line] = run.first_entry + ((line - run.first) << kMostParts);
    }
}

[[gnu::noinline]] LineCache::Bookmark& LineCache::find_page(uint64_t number) {
    if (pages_.size() > most_pages_) drop_stale_pages();
    if (!stale_pages_.empty() && !pages_.contains(number)) {
        stale_pages_.back().key() = number;
        stale_pages_.back().mapped().runs.clear();
        pages_.insert(std::move(stale_pages_.back()));
        stale_pages_.pop_back();
    }
    Page& page = pages_[number];
    return bookmarks_[number & (bookmarks_.size() - 1)] = {
               number, &page, page.entries.empty() ? nullptr : page.entries.data()};
}

void LineCache::drop_stale_pages() {
    for (auto page = pages_.begin(); page != pages_.end();) {
        const auto candidate = page++;
        if (!is_held(candidate->second.newest)) stale_pages_.push_back(pages_.extract(candidate));
    }
    most_pages_ = kFewestPages + 3 * pages_.size();
    bookmarks_.assign(std::bit_ceil(2 * most_pages_), {});
}

}  // namespace aicsim::models
