#include "sim/history/access_history.hpp"

#include "models/execution/reach.hpp"

namespace aicsim::sim {
namespace {

using isa::Access;
using isa::Pipe;
using models::CoreView;
using models::Step;

constexpr uint64_t kWidestRatio = 4;
constexpr size_t kFewAccesses = 3;
constexpr size_t kCellsBeforeScattering = 4096;
// An instruction with more is a gather or a scatter, which keeps no pace.
constexpr size_t kMostTrackedAccesses = 16;

// On a lone core with nothing queued, all that follows is ordered after a scalar access to GM.
bool matters_later(const Step& step) {
    return !(step.core.is_alone && step.is_last_issued && step.instruction.pipe == Pipe::S);
}

}  // namespace

void AccessHistory::begin(const CoreView& core) {
    lives_.resize(std::max(lives_.size(), isa::index_of(core.actor) + 1));
    lives_[isa::index_of(core.actor)].began = ++life_events_;
}

void AccessHistory::end(const CoreView& core) {
    lives_[isa::index_of(core.actor)].ended = ++life_events_;
    first_end_ = std::min(first_end_, life_events_);
    on_chip_.erase(core.actor);
    if (!core.is_alone) runs_.retire(core.actor, core.at_start);
    runs_.forget(core.actor);
}

[[gnu::flatten]] void AccessHistory::add(const Step& step) {
    const bool is_kept = step.memo != nullptr && !step.skipped && step.instruction.pipe != Pipe::S;
    auto* instruction = is_kept ? step.memo->find<LocatedInstruction>(models::Memo::kAccessHistory) : nullptr;
    if (instruction == nullptr) {
        locate(step, *(instruction = &current_));
        if (is_kept) step.memo->keep(models::Memo::kAccessHistory, current_);
    }
    const uint64_t repeats_run = step.instruction.pipe == Pipe::V
                                     ? lives_[isa::index_of(step.core.actor)].repeats_run +=
                                       instruction->vector_repeats
                                     : 0;
    for (Located& now : instruction->accesses) {
        now.summary.order = step.order;
        now.summary.epoch = step.epoch - (now.ends_early ? 1 : 0);
        now.summary.repeats_run = repeats_run;
        now.is_in_gm ? check_gm(step, now) : check_on_chip(step, now);
    }
    for (const Located& now : instruction->accesses) {
        if (now.is_in_gm && now.cell != nullptr && step.core.at_start.background())
            now.cell->drop_superseded(now.summary, step.core.at_start);
        if (now.cell != nullptr) now.cell->remember(now.summary);
        if (now.is_scattered) scattered_.remember(now.access->region, now.access->writes(), now.summary);
        if (now.tracker != nullptr) runs_.record(*now.tracker, *now.access, now.summary);
    }
}

[[gnu::noinline, gnu::flatten]] void AccessHistory::locate(const Step& step,
                                                           LocatedInstruction& instruction) {
    const auto& accesses = step.instruction.accesses;
    instruction.accesses.clear();
    instruction.vector_repeats = step.instruction.pipe == Pipe::V ? repeats_of(step.instruction) : 0;
    for (size_t index = 0; index < accesses.size(); ++index) {
        const Access& access = accesses[index];
        const isa::Region& region = access.region;
        if (region.empty() || (access.role == Access::Role::Padding && !access.writes())) continue;
        if (step.skipped && !models::can_touch(step.core, target_, gm_, region)) continue;

        Located& now = instruction.accesses.emplace_back();
        now.access = &access;
        now.ends_early = step.instruction.inner_barrier && access.ends_before_barrier;
        now.is_in_gm = region.space() == isa::Space::Gm;
        summarise(step, access, now.summary);
        if (now.is_in_gm && matters_later(step) && accesses.size() <= kMostTrackedAccesses)
            now.tracker = &runs_.tracker(step.core.actor, step.instruction.site, index, region);
    }
}

void AccessHistory::summarise(const Step& step, const Access& access, PastAccess& past) const {
    const isa::Instruction& instruction = step.instruction;
    past = {.instruction = instruction,
            .actor = step.core.actor,
            .pipe = instruction.pipe,
            .kind = access.kind,
            .role = access.role,
            .operand = access.operand};
    if (instruction.pipe != Pipe::V) {
        past.stays_on_chip = access.writes() && !instruction.reaches_gm();
        return;
    }
    const isa::Region& region = access.region;
    const uint64_t length = region.run_count() * isa::divide_up(region.run_bytes(), isa::kRepeatBytes);
    // A narrowing instruction takes several repeats to fill 256 bytes, but a reduction's result is short.
    past.streams = repeats_of(instruction) >= target_.streaming_repeats &&
                   length * kWidestRatio >= target_.streaming_repeats;
    past.rewritten = past.streams && std::ranges::any_of(instruction.accesses, [&](const Access& other) {
                         return other.writes() != access.writes() && other.region == region;
                     });
}

void AccessHistory::check_on_chip(const Step& step, Located& now) {
    if (now.cell == nullptr) now.cell = &cell_of(step.core, *now.access);
    for (const Shadow::Cell* other : now.cell->conflicts)
        compare(*other, {*now.cell, now.summary}, step, *now.access);
}

[[gnu::noinline, gnu::flatten]] void AccessHistory::check_gm(const Step& step, Located& now) {
    const Access& access = *now.access;
    const Footprint footprint{access.region, access.writes()};
    const Touch second{footprint, now.summary};
    const bool needs_record =
        matters_later(step) && (now.tracker == nullptr || !now.tracker->takes(access.region, now.summary));
    now.cell = needs_record ? gm_cell_for(footprint) : nullptr;
    now.is_scattered = needs_record && now.cell == nullptr;
    if (now.cell != nullptr) {
        for (const Shadow::Cell* other : now.cell->conflicts) compare(*other, second, step, access);
    } else {
        for (const Shadow::Cell* other : cells_.conflicts_of(access.region, footprint.written))
            compare(*other, second, step, access);
    }
    for (const RecalledAccess& member : runs_.conflicts_of(access.region, footprint.written, step.start))
        listener_({member.footprint, member.access}, second, step, access);
    if (scattered_.empty()) return;
    for (const RecalledAccess& other : scattered_.conflicts_of(footprint, step.start))
        listener_({other.footprint, other.access}, second, step, access);
}

// Null if it can be kept among the scattered.
[[gnu::noinline]] Shadow::Cell* AccessHistory::gm_cell_for(const Footprint& footprint) {
    if (Shadow::Cell* known = cells_.find(footprint.region, footprint.written)) return known;
    if (cells_.size() >= kCellsBeforeScattering && scattered_.has_room_for(footprint)) return nullptr;
    return &cells_.cell(footprint.region, footprint.written);
}

[[gnu::noinline, gnu::flatten]] Shadow::Cell& AccessHistory::cell_of(const CoreView& core,
                                                                     const Access& access) {
    const isa::Space space = access.region.space();
    const isa::Space own = space == isa::Space::SecondUb ? isa::Space::Ub : space;
    return on_chip_[core.owner[isa::index_of(space)]][isa::index_of(own)].cell(access.region,
                                                                               access.writes());
}

void AccessHistory::compare(const Shadow::Cell& cell, const Touch& second, const Step& step,
                            const Access& access) {
    if (cell.is_all_atomic && access.kind == Access::Kind::Atomic) return;
    const models::Clock::Lanes& known = step.start.of(step.core.actor);
    const auto epoch_known = [&](const PastAccess& past) {
        return past.actor != step.core.actor
                   ? 0
                   : known[past.pipe == Pipe::S ? models::kFencedScalar : isa::index_of(past.pipe)];
    };
    size_t first = 0;
    if (cell.accesses.size() > kFewAccesses && !cell.is_one_cores) {
        first = compare_ended_actors(cell, second, step, access);
    } else if (cell.accesses.size() > kFewAccesses) {
        // Once a pipe's access is over and done with, so are those before it.
        first = cell.accesses.size();
        for (unsigned pipes = cell.pipes; first > 0 && pipes != 0;) {
            const PastAccess& past = cell.accesses[--first];
            if (epoch_known(past) > past.epoch) pipes &= ~(1U << isa::index_of(past.pipe));
        }
    }
    for (; first < cell.accesses.size(); ++first) {
        const PastAccess& past = cell.accesses[first];
        if (epoch_known(past) < past.epoch) listener_({cell, past}, second, step, access);
    }
}

// Takes the accesses that were made before this actor began, and returns their number. Thousands of blocks
// may race on one cell, but one of each sort tells all.
[[gnu::noinline]] size_t AccessHistory::compare_ended_actors(const Shadow::Cell& cell, const Touch& second,
                                                             const Step& step, const Access& access) {
    const uint64_t began = lives_[isa::index_of(step.core.actor)].began;
    size_t count = began < first_end_ ? 0 : cell.accesses.size();
    while (count > 0 && lives_[isa::index_of(cell.accesses[count - 1].actor)].ended > began) --count;

    boost::container::small_vector<const PastAccess*, 4> unordered;
    for (size_t i = 0; i < count && unordered.size() < cell.most_sorts; ++i) {
        const PastAccess& past = cell.accesses[i];
        if (step.start.covers(past.actor, past.pipe, past.epoch) ||
            std::ranges::any_of(unordered, [&](const PastAccess* other) { return other->is_sort_of(past); }))
            continue;
        unordered.push_back(&past);
        listener_({cell, past}, second, step, access);
    }
    return count;
}

bool AccessHistory::has_other_write(const Touch& write, const isa::Region& read,
                                    const std::function<bool(const PastAccess&)>& test) {
    const Shadow::Cell* own = read.space() == isa::Space::Gm ? cells_.find(write.cell.region, true)
                                                             : static_cast<const Shadow::Cell*>(&write.cell);
    const auto passes = [&](const PastAccess& past) { return &past != &write.access && test(past); };
    return own != nullptr && std::ranges::any_of(own->conflicts, [&](const Shadow::Cell* cell) {
               return cell->written && cell->region.overlaps(read) &&
                      std::ranges::any_of(cell->accesses, passes);
           });
}

}  // namespace aicsim::sim
