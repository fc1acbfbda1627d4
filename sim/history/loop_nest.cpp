#include "sim/history/loop_nest.hpp"

namespace aicsim::sim {

bool LoopNest::admits(const isa::Region& region, const PastAccess& access) const {
    const PastAccess& model = first.access;
    return access.pipe == model.pipe && access.kind == model.kind && access.role == model.role &&
           access.operand == model.operand && access.instruction.hidden == model.instruction.hidden &&
           region.has_shape_of(first.footprint.region);
}

LoopNest::Offset LoopNest::offset_of(const isa::Region& region, const PastAccess& access) const {
    return {region.begin() - first.footprint.region.begin(), access.order - first.access.order,
            access.epoch - first.access.epoch};
}

LoopNest::Offset LoopNest::offset_of(uint64_t member) const {
    Offset offset;
    for (size_t loop = loops.size(); loop-- > 1; member %= loops[loop].unit)
        offset = offset.plus(loops[loop].step, member / loops[loop].unit);
    return loops.empty() ? offset : offset.plus(loops.front().step, member);
}

RecalledAccess LoopNest::member(uint64_t number) const {
    const Offset offset = offset_of(number);
    RecalledAccess member = first;
    member.footprint.region.shift(offset.address);
    member.access.order += offset.order;
    member.access.epoch += offset.epoch;
    return member;
}

isa::Region LoopNest::trips(uint64_t member, size_t loop, uint64_t count) const {
    isa::Region region = first.footprint.region;
    region.shift(offset_of(member).address);
    for (size_t i = 0; i <= loop; ++i) {
        const uint64_t times = i == loop ? count : loops[i + 1].unit / loops[i].unit;
        region = region.repeated(static_cast<int64_t>(times), static_cast<int64_t>(loops[i].step.address));
    }
    return region;
}

bool LoopNest::touches(uint64_t from, uint64_t to, const isa::Region& region) const {
    while (from < to) {
        size_t loop = loops.size() - 1;
        while (from % loops[loop].unit != 0 || to - from < loops[loop].unit) --loop;
        const uint64_t end =
            loop + 1 < loops.size() ? std::min(to, isa::round_up(from + 1, loops[loop + 1].unit)) : to;
        const uint64_t count = (end - from) / loops[loop].unit;
        if (trips(from, loop, count).common_byte(region)) return true;
        from += count * loops[loop].unit;
    }
    return false;
}

bool LoopNest::has_ground_of(const LoopNest& other) const {
    return first.footprint.region == other.first.footprint.region &&
           admits(other.first.footprint.region, other.first.access) &&
           std::ranges::equal(loops, other.loops, [](const Loop& a, const Loop& b) {
               return a.unit == b.unit && a.step.address == b.step.address;
           });
}

void LoopPredictor::follow(const isa::Access& access, const PastAccess& summary, bool is_foreseen) {
    if (!is_foreseen) {
        const auto offset = [&] { return nest_.offset_of(access.region, summary); };
        bool goes_on = length_ > 0 && nest_.admits(access.region, summary);
        if (goes_on && !lengthen_inner_loop(offset()) && !add_outer_loop(offset())) {
            // The access before, which was taken for the start of a second trip, may be that of a first.
            goes_on = !nest_.loops.empty() && length_ == nest_.loops.back().unit + 1;
            if (goes_on) begin_at(length_ - 1, 0);
            goes_on = goes_on && add_outer_loop(offset());
        }
        if (!goes_on) {
            nest_ = {{{access.region, access.writes()}, summary}};
            length_ = 0;
        }
        moves_ = std::ranges::any_of(nest_.loops,
                                     [](const LoopNest::Loop& loop) { return loop.step.address != 0; });
    }
    next_ = nest_.offset_of(++length_);
}

// A loop that was joined halfway turns out longer than it seemed.
[[gnu::noinline]] bool LoopPredictor::lengthen_inner_loop(const LoopNest::Offset& offset) {
    for (size_t loop = 0; loop + 1 < nest_.loops.size() && length_ % nest_.loops[loop + 1].unit == 0;
         ++loop) {
        if (offset != nest_.offset_of(length_ - nest_.loops[loop].unit).plus(nest_.loops[loop].step))
            continue;
        begin_at(length_ - nest_.loops[loop + 1].unit, loop + 1);
        return true;
    }
    return false;
}

[[gnu::noinline]] bool LoopPredictor::add_outer_loop(const LoopNest::Offset& offset) {
    const size_t most = std::min(LoopNest::kMostLoops, isa::Region::kMostDimensions -
                                                           nest_.first.footprint.region.dimensions().size());
    if (nest_.loops.size() == most || (!nest_.loops.empty() && length_ % nest_.loops.back().unit != 0))
        return false;
    nest_.loops.push_back({offset, length_});
    return true;
}

void LoopPredictor::begin_at(uint64_t member, size_t loops) {
    nest_.first = nest_.member(member);
    nest_.loops.resize(loops);
    length_ -= member;
}

}  // namespace aicsim::sim
