#include "models/timing/line_cache.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace aicsim::models {
namespace {

constexpr size_t kFewestPages = 8;
constexpr size_t kFewestSlots = 16;

}  // namespace

LineCache::Outcome LineCache::access(uint64_t line, bool writes, Parts parts, uint64_t count) {
    Outcome outcome;
    for (const uint64_t end = line + count; line < end;) {
        const Bookmark& place = page_of(line);
        uint64_t* entry = &place.entries[line % kPageLines];
        if (is_held(*entry >> kMostParts)) {
            touch(*entry, writes, parts, outcome);
            ++line;
            continue;
        }
        if (next_slot_ == dirty_.size()) make_room();
        // It stays within the page and the ring, and so on one side of the cache's filling up.
        const uint64_t most =
            std::min({end - line, kPageLines - line % kPageLines, dirty_.size() - next_slot_});
        line += admit({entry, most}, writes, parts, outcome);
        place.page->newest = arrivals_;
    }
    return outcome;
}

void LineCache::touch(uint64_t& entry, bool writes, Parts parts, Outcome& outcome) {
    const uint64_t age = arrivals_ - (entry >> kMostParts);
    if (writes) dirty_[(next_slot_ > age ? 0 : lines_) + next_slot_ - 1 - age] = 1;
    const auto missed = static_cast<Parts>(parts & ~entry);
    if (missed == 0) return;
    entry |= parts;
    ++outcome.missed_lines;
    outcome.missed_parts += std::popcount(missed);
}

uint64_t LineCache::admit(std::span<uint64_t> entries, bool writes, Parts parts, Outcome& outcome) {
    const bool is_warm = starts_warm_ && arrivals_ < lines_;
    const uint64_t newest_gone = std::max(dropped_until_, arrivals_ - std::min(arrivals_, lines_));
    const uint64_t first = (arrivals_ + 1) << kMostParts | (is_warm ? UINT8_MAX : parts);
    uint16_t* const dirty = &dirty_[next_slot_];
    uint64_t count = 0;
    for (; count < entries.size() && entries[count] >> kMostParts <= newest_gone; ++count) {
        entries[count] = first + (count << kMostParts);
        outcome.written_back += std::exchange(dirty[count], writes ? 1 : 0);
    }
    arrivals_ += count;
    next_slot_ += count;
    if (is_warm) return count;
    outcome.missed_lines += count;
    outcome.missed_parts += count * (parts == 1 ? 1 : std::popcount(parts));
    return count;
}

[[gnu::noinline]] const LineCache::Bookmark& LineCache::find_page(uint64_t number) {
    if (pages_.size() > most_pages_) drop_stale_pages();
    if (!stale_pages_.empty() && !pages_.contains(number)) {
        stale_pages_.back().key() = number;
        pages_.insert(std::move(stale_pages_.back()));
        stale_pages_.pop_back();
    }
    Page& page = pages_[number];
    return bookmarks_[number & (bookmarks_.size() - 1)] = {number, &page, page.entries.data()};
}

void LineCache::drop_stale_pages() {
    for (auto page = pages_.begin(); page != pages_.end();) {
        const auto candidate = page++;
        if (!is_held(candidate->second.newest)) stale_pages_.push_back(pages_.extract(candidate));
    }
    most_pages_ = kFewestPages + pages_.size() * 3 / 2;
    bookmarks_.assign(std::bit_ceil(2 * most_pages_), {});
}

[[gnu::noinline]] void LineCache::make_room() {
    if (dirty_.size() < std::max<uint64_t>(lines_, 1)) {
        dirty_.resize(std::clamp<uint64_t>(lines_, 1, kFewestSlots + 2 * dirty_.size()));
    } else {
        next_slot_ = 0;
    }
}

}  // namespace aicsim::models
