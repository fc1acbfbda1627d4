#include "sim/values/margins.hpp"

namespace aicsim::sim {
namespace {

constexpr size_t kMostMeetings = 1 << 14;

}  // namespace

void Margins::on_step(const models::Step& step) {
    lanes_[{step.core.actor, step.instruction.pipe}].epochs.push_back(step.epoch);
}

void Margins::add(const Slice& slice) {
    lanes_[{slice.actor, slice.pipe}].spans.push_back(
        {static_cast<int64_t>(slice.started), static_cast<int64_t>(slice.end)});
}

void Margins::on_race(const Touch& first, const Touch& second, Severity /*severity*/) {
    const PastAccess &one = first.access, &two = second.access;
    const bool one_core = one.actor == two.actor;
    const bool both_write = first.cell.written && second.cell.written;
    Meetings& meetings = meetings_
                             .try_emplace({one.instruction.site, two.instruction.site, one_core, both_write},
                                          Meetings{one.instruction, two.instruction, one_core, both_write})
                             .first->second;
    if (meetings.all.size() < kMostMeetings)
        meetings.all.push_back({{one.actor, one.pipe, one.epoch}, {two.actor, two.pipe, two.epoch}});
}

const Margins::Span* Margins::span_of(const Side& side) const {
    const auto found = lanes_.find({side.actor, side.pipe});
    if (found == lanes_.end()) return nullptr;
    const Lane& lane = found->second;
    const size_t step = std::ranges::lower_bound(lane.epochs, side.epoch) - lane.epochs.begin();
    return step < lane.spans.size() ? &lane.spans[step] : nullptr;
}

std::optional<int64_t> Margins::between(const SourceLine& first, const SourceLine& second,
                                        SourceMap& sources) const {
    std::optional<int64_t> least;
    for (const auto& [key, meetings] : meetings_) {
        const SourceLine one = sources.locate(meetings.first.site, meetings.first.mnemonic);
        const SourceLine two = sources.locate(meetings.second.site, meetings.second.mnemonic);
        if (std::minmax(one, two) != std::minmax(first, second)) continue;
        for (const auto& [earlier, later] : meetings.all) {
            const Span *a = span_of(earlier), *b = span_of(later);
            if (a == nullptr || b == nullptr) continue;
            const int64_t forwards = b->begin - a->end, backwards = a->begin - b->end;
            const int64_t margin = meetings.has_direction              ? forwards
                                   : meetings.both_write || one == two ? std::max(forwards, backwards)
                                   : one == first                      ? forwards
                                                                       : backwards;
            least = std::min(least.value_or(margin), margin);
        }
    }
    return least;
}

}  // namespace aicsim::sim
