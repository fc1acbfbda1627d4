#include "sim/checkers/cached_lines.hpp"

namespace aicsim::sim {
namespace {

constexpr size_t kFewestMarks = 64;

// Epochs wrap, which keeps any pace exact.
Copy::Times times_after(const Copy::Times& at, const Copy::Times& pace, uint64_t lines) {
    const auto count = static_cast<models::Epoch>(lines);
    return {at.stored + count * pace.stored, at.flushed + count * pace.flushed,
            at.fenced + count * pace.fenced};
}

bool are_alike(const Copy& a, const Copy& b) {
    return a.stored == b.stored && a.actor == b.actor && a.held == b.held && a.outdated == b.outdated &&
           (a.at.flushed == Copy::kNever) == (b.at.flushed == Copy::kNever) &&
           (a.at.fenced == Copy::kNever) == (b.at.fenced == Copy::kNever) && a.loaded_by == b.loaded_by &&
           a.outdated_by == b.outdated_by && a.stored_by == b.stored_by && a.polled_by == b.polled_by;
}

}  // namespace

uint64_t CachedLines::next_known(uint64_t line) const {
    const auto next = stretches_.lower_bound(line);
    if (next != stretches_.begin()) {
        const auto& [first, stretch] = *std::prev(next);
        if (line <= first + (stretch.count - 1) * stretch.pitch)
            return first + isa::round_up(line - first, stretch.pitch);
    }
    return next != stretches_.end() ? next->first : UINT64_MAX;
}

Copies& CachedLines::open(uint64_t line) {
    for (size_t i = open_.size(); i-- > 0;) {
        if (open_[i]->first == line) return open_[i]->second.copies;
    }
    if (open_.size() == kMostOpen) {
        close(open_.front());
        open_.erase(open_.begin());
    }
    auto place = stretches_.upper_bound(line);
    if (place != stretches_.begin()) place = split(std::prev(place), line);
    if (place == stretches_.end() || place->first != line) place = stretches_.try_emplace(place, line);
    if (place->second.count > 1) split(place, line + isa::kCacheLineBytes);
    place->second.is_open = true;
    open_.push_back(place);
    return place->second.copies;
}

// Parts the stretch's lines before `line` from the others. Returns the first stretch that begins there or
// later.
CachedLines::Place CachedLines::split(Place place, uint64_t line) {
    auto& [first, head] = *place;
    if (line == first) return place;
    if (line > first + (head.count - 1) * head.pitch) return std::next(place);
    const uint64_t kept = isa::divide_up(line - first, head.pitch);
    const auto tail = stretches_.emplace_hint(std::next(place), first + kept * head.pitch, head);
    tail->second.count -= kept;
    head.count = kept;
    for (Copy& copy : tail->second.copies) copy.at = times_after(copy.at, copy.pace, kept);
    return tail;
}

void CachedLines::close(Place place) {
    place->second.is_open = false;
    join_next(place);
    if (place != stretches_.begin()) join_next(std::prev(place));
}

void CachedLines::join_next(Place place) {
    const auto next = std::next(place);
    if (next == stretches_.end()) return;
    Stretch& head = place->second;
    const Stretch& tail = next->second;
    const uint64_t pitch = head.count > 1 ? head.pitch : next->first - place->first;
    if (head.is_open || tail.is_open || next->first != place->first + head.count * pitch ||
        (tail.count > 1 && tail.pitch != pitch) || !std::ranges::equal(head.copies, tail.copies, are_alike))
        return;
    for (size_t i = 0; i < head.copies.size(); ++i) {
        Copy& early = head.copies[i];
        const Copy& late = tail.copies[i];
        if (head.count == 1) {
            early.pace = {late.at.stored - early.at.stored, late.at.flushed - early.at.flushed,
                          late.at.fenced - early.at.fenced};
        }
        if (times_after(early.at, early.pace, head.count) != late.at ||
            (tail.count > 1 && late.pace != early.pace))
            return;
    }
    head.pitch = pitch;
    head.count += tail.count;
    stretches_.erase(next);
}

void CachedLines::mark(Marks& marks, uint64_t line) const {
    if (marks.lines.size() > kFewestMarks + stretches_.size()) marks = {.are_everywhere = true};
    if (!marks.are_everywhere) marks.lines.push_back(line);
}

void CachedLines::visit(Marks marks, const std::function<void(uint64_t, Stretch&)>& visit) {
    if (marks.are_everywhere) {
        for (const auto& [first, stretch] : stretches_) marks.lines.push_back(first);
    }
    std::ranges::sort(marks.lines);
    for (const uint64_t line : marks.lines) {
        auto place = stretches_.upper_bound(line);
        if (place == stretches_.begin()) continue;
        --place;
        visit(place->first, place->second);
        if (!place->second.copies.empty()) continue;
        open_.erase(std::remove(open_.begin(), open_.end(), place), open_.end());
        stretches_.erase(place);
    }
}

}  // namespace aicsim::sim
