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
    const auto all_but_times = [](const Copy& c) {
        return std::tuple(c.core, c.held, c.outdated, c.stored, c.at.flushed == Copy::kNever,
                          c.at.fenced == Copy::kNever, c.loaded_by, c.outdated_by, c.stored_by, c.polled_by);
    };
    return all_but_times(a) == all_but_times(b);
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
    split_at(line);
    split_at(line + isa::kCacheLineBytes);
    Stretch& stretch = open_.emplace_back(stretches_.try_emplace(line).first)->second;
    stretch.is_open = true;
    return stretch.copies;
}

// Afterwards no stretch has lines both before this one and from it on.
void CachedLines::split_at(uint64_t line) {
    const auto next = stretches_.lower_bound(line);
    if (next == stretches_.begin()) return;
    auto& [first, head] = *std::prev(next);
    if (line > first + (head.count - 1) * head.pitch) return;
    const uint64_t kept = isa::divide_up(line - first, head.pitch);
    Stretch& tail = stretches_.emplace_hint(next, first + kept * head.pitch, head)->second;
    tail.count -= kept;
    head.count = kept;
    for (Copy& copy : tail.copies) copy.at = times_after(copy.at, copy.pace, kept);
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
