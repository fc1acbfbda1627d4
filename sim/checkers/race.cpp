// race and cross-core-race: accesses that overlap, one a write, with no happens-before path between them.
#include <fmt/core.h>

#include "models/execution/flags.hpp"
#include "models/execution/reach.hpp"
#include "sim/checkers/checker.hpp"
#include "sim/checkers/race_wording.hpp"
#include "sim/checkers/specks.hpp"
#include "sim/checkers/trails.hpp"

namespace aicsim::sim {
namespace {

using isa::Access;
using isa::Pipe;
using models::CoreView;
using models::Step;

class RaceChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override {
        return {.issues = {isa::Opcode::SetFlag}, .steps_with_accesses = true};
    }

    void on_core_start(const CoreView& core) override {
        const bool shares_core = core.blocks > context_.target.seats(core.launch);
        names_.resize(std::max(names_.size(), static_cast<size_t>(core.index) + 1));
        repeats_run_.resize(names_.size());
        names_[static_cast<size_t>(core.index)] =
            shares_core ? fmt::format("{} (block {})", core.name, core.block) : core.name;
        alone_ = core.blocks == 1 && core.launch != isa::LaunchKind::Mixed;
    }

    void on_core_gone(const CoreView& core) override {
        on_chip_.erase(core.index);
        trails_.forget(core.index);
    }

    void on_issue(const CoreView& /*core*/, const isa::Instruction& instruction) override {
        flags_used_[models::flag_of(instruction)] = true;
    }

    models::IssueShortcut issue_shortcut(const CoreView& /*core*/, const isa::Instruction& /*set*/) override {
        return nullptr;
    }

    [[gnu::flatten]] void on_step(const Step& step) override {
        touched_.clear();
        for (const Access& access : step.instruction.accesses) locate(step, access);
        take(step, touched_, vector_repeats(step.instruction));
    }

    models::StepShortcut step_shortcut(const Step& step) override {
        if (step.instruction.pipe == Pipe::S) return Checker::step_shortcut(step);
        return [this, touched = touched_, repeats = vector_repeats(step.instruction)](
                   const Step& repeat) mutable { take(repeat, touched, repeats); };
    }

    void finish() override {
        for (Finding& finding : context_.log.findings()) {
            const auto& order = finding.missing_order;
            if (finding.rule == isa::rule::kRace && order && order->from != order->to) suggest_id(finding);
        }
    }

private:
    // An access is remembered only after its whole instruction, which does not race with itself.
    struct Touched {
        const Access* access = nullptr;
        PastAccess summary;
        Shadow::Cell* cell = nullptr;
        Trails::Walker* walker = nullptr;
        bool is_in_gm = false;
        bool is_speck = false;
        bool ends_early = false;  // before the instruction's inner barrier
    };

    static uint64_t vector_repeats(const isa::Instruction& instruction) {
        return instruction.pipe == Pipe::V ? repeats_of(instruction) : 0;
    }

    // What stays the same when the instruction is repeated.
    void locate(const Step& step, const Access& access) {
        const isa::Region& region = access.region;
        if (region.empty() || (access.role == Access::Role::Padding && !access.writes())) return;
        if (step.skipped && !models::can_touch(step.core, context_.target, context_.gm, region)) return;

        Touched& now = touched_.emplace_back();
        now.access = &access;
        now.ends_early = step.instruction.inner_barrier && access.ends_before_barrier;
        now.is_in_gm = region.space() == isa::Space::Gm;
        summarise(step, access, now.summary);
        if (now.is_in_gm && matters_later(step) &&
            step.instruction.accesses.size() <= kMostAccessesOnTrails) {
            const auto index = static_cast<size_t>(&access - step.instruction.accesses.data());
            now.walker = &trails_.walker(step.core.index, step.instruction.site, index, region);
        }
    }

    // On a lone core with nothing queued, all that follows is ordered after a scalar access to GM.
    [[nodiscard]] bool matters_later(const Step& step) const {
        return !(alone_ && step.is_last_issued && step.instruction.pipe == Pipe::S);
    }

    [[gnu::flatten]] void take(const Step& step, std::span<Touched> touched, uint64_t repeats) {
        reported_.clear();
        const uint64_t repeats_run = step.instruction.pipe == Pipe::V
                                         ? repeats_run_[static_cast<size_t>(step.core.index)] += repeats
                                         : 0;
        for (Touched& now : touched) {
            now.summary.order = step.order;
            now.summary.epoch = step.epoch - (now.ends_early ? 1 : 0);
            now.summary.repeats_run = repeats_run;
            now.is_in_gm ? check_gm(step, now) : check_on_chip(step, now);
        }
        for (const Touched& now : touched) {
            if (now.cell != nullptr) now.cell->remember(now.summary);
            if (now.is_speck) specks_.remember(now.access->region, now.access->writes(), now.summary);
            if (now.walker != nullptr) trails_.record(*now.walker, *now.access, now.summary);
        }
    }

    void check_on_chip(const Step& step, Touched& now) {
        if (now.cell == nullptr) now.cell = &cell_of(step.core, *now.access);
        for (const Shadow::Cell* other : now.cell->conflicts)
            compare(*other, {*now.cell, now.summary}, step, *now.access);
    }

    [[gnu::noinline, gnu::flatten]] void check_gm(const Step& step, Touched& now) {
        const Access& access = *now.access;
        const Footprint footprint{access.region, access.writes()};
        const Touch second{footprint, now.summary};
        const bool needs_record =
            matters_later(step) && (now.walker == nullptr || !now.walker->takes(access.region, now.summary));
        now.cell = needs_record ? gm_cell_for(footprint) : nullptr;
        now.is_speck = needs_record && now.cell == nullptr;
        if (now.cell != nullptr) {
            for (const Shadow::Cell* other : now.cell->conflicts) compare(*other, second, step, access);
        } else {
            for (const Shadow::Cell* other : gm_.conflicts_of(access.region, footprint.written))
                compare(*other, second, step, access);
        }
        for (const Recollection& member : trails_.conflicts_of(access.region, footprint.written, step.start))
            weigh({member.footprint, member.access}, second, step, access);
        if (specks_.empty()) return;
        for (const Recollection& speck : specks_.conflicts_of(footprint, step.start))
            weigh({speck.footprint, speck.access}, second, step, access);
    }

    // Null if a speck will do.
    [[gnu::noinline]] Shadow::Cell* gm_cell_for(const Footprint& footprint) {
        if (Shadow::Cell* known = gm_.find(footprint.region, footprint.written)) return known;
        if (gm_.size() >= kCellsBeforeSpecks && specks_.has_room_for(footprint)) return nullptr;
        return &gm_.cell(footprint.region, footprint.written);
    }

    void summarise(const Step& step, const Access& access, PastAccess& past) const {
        const isa::Instruction& instruction = step.instruction;
        past = {.instruction = instruction,
                .core = step.core.index,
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
        past.streams = repeats_of(instruction) >= context_.target.streaming_repeats &&
                       length * kWidestRatio >= context_.target.streaming_repeats;
        past.rewritten = past.streams && std::ranges::any_of(instruction.accesses, [&](const Access& other) {
                             return other.writes() != access.writes() && other.region == region;
                         });
    }

    [[gnu::noinline, gnu::flatten]] Shadow::Cell& cell_of(const CoreView& core, const Access& access) {
        const isa::Space space = access.region.space();
        const isa::Space own = space == isa::Space::SecondUb ? isa::Space::Ub : space;
        return on_chip_[core.owner[isa::index_of(space)]][isa::index_of(own)].cell(access.region,
                                                                                   access.writes());
    }

    void compare(const Shadow::Cell& cell, const Touch& second, const Step& step, const Access& access) {
        if (cell.is_all_atomic && access.kind == Access::Kind::Atomic) return;
        const models::Clock::Lanes& known = step.start.of(step.core.index);
        const auto epoch_known = [&](const PastAccess& past) {
            return past.core != step.core.index
                       ? 0
                       : known[past.pipe == Pipe::S ? models::kFencedScalar : isa::index_of(past.pipe)];
        };
        size_t first = 0;
        if (cell.accesses.size() > kFewAccesses && !cell.is_one_cores) {
            first = compare_earlier_blocks(cell, second, step, access);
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
            if (epoch_known(past) < past.epoch) weigh({cell, past}, second, step, access);
        }
    }

    // Takes the accesses that were made before this block began, and returns their number. Thousands of
    // blocks may race on one cell, but one of each sort tells all.
    [[gnu::noinline]] size_t compare_earlier_blocks(const Shadow::Cell& cell, const Touch& second,
                                                    const Step& step, const Access& access) {
        const int cores = isa::cores_per_block(step.core.launch);
        const int seats = context_.target.seats(step.core.launch);
        const auto had_this_seat = [&](const PastAccess& past) {
            const int blocks_ago = step.core.block - past.core / cores;
            return blocks_ago > 0 && blocks_ago % seats == 0;
        };
        size_t count = step.core.block < seats ? 0 : cell.accesses.size();
        while (count > 0 && !had_this_seat(cell.accesses[count - 1])) --count;

        boost::container::small_vector<const PastAccess*, 4> unordered;
        for (size_t i = 0; i < count && unordered.size() < cell.most_sorts; ++i) {
            const PastAccess& past = cell.accesses[i];
            if (step.start.covers(past.core, past.pipe, past.epoch) ||
                std::ranges::any_of(unordered,
                                    [&](const PastAccess* other) { return other->is_sort_of(past); }))
                continue;
            unordered.push_back(&past);
            weigh({cell, past}, second, step, access);
        }
        return count;
    }

    [[gnu::noinline]] void weigh(const Touch& first, const Touch& second, const Step& step,
                                 const Access& access) {
        Hazard hazard = judge(context_.target, first, second, step, access);
        if (hazard != Hazard::None) hazard = context_.library.review(hazard, first, second, step);
        if (hazard == Hazard::None) return;
        const bool one_core = first.access.core == step.core.index;
        if (one_core ? first.access.order > step.order : !first.cell.written) {
            report(hazard, second, first, step);
        } else {
            report(hazard, first, second, step);
        }
    }

    // Between cores neither comes first. A read is taken to be meant for the write that it races with, unless
    // an earlier write has already given it those bytes: then the later one was meant to wait for the read.
    bool has_had_its_bytes(const Touch& read, const Touch& write, const Step& step) {
        const bool reads_now = read.access.core == step.core.index;
        if (reads_now && write.access.is_repeat)
            return step.start.covers(write.access.core, write.access.pipe, 1);
        const auto supplies = [&](const PastAccess& past) {
            return past.core != read.access.core && &past != &write.access &&
                   (!reads_now || step.start.covers(past.core, past.pipe, past.epoch));
        };
        const bool is_in_gm = read.cell.region.space() == isa::Space::Gm;
        const Shadow::Cell* own =
            is_in_gm ? gm_.find(write.cell.region, true) : static_cast<const Shadow::Cell*>(&write.cell);
        return own != nullptr && std::ranges::any_of(own->conflicts, [&](const Shadow::Cell* cell) {
                   return cell->written && cell->region.overlaps(read.cell.region) &&
                          std::ranges::any_of(cell->accesses, supplies);
               });
    }

    void report(Hazard hazard, const Touch& first, const Touch& second, const Step& step) {
        const bool one_core = first.access.core == second.access.core;
        const auto [low, high] = std::minmax(first.access.instruction.site, second.access.instruction.site);
        const FindingLog::Key key{one_core ? isa::rule::kRace : isa::rule::kCrossCoreRace, low, high,
                                  static_cast<int64_t>(severity_of(hazard))};
        if (!first.cell.written) context_.racy_reads.insert(first.access.instruction.site);
        if (!second.cell.written && !one_core) context_.racy_reads.insert(second.access.instruction.site);
        if (std::ranges::find(reported_, key) != reported_.end()) return;
        reported_.push_back(key);
        context_.library.log_for(first, second, context_.log).add(key, [&](Finding& finding) {
            const bool is_turned =
                !one_core && !second.cell.written && has_had_its_bytes(second, first, step);
            const Touch& earlier = is_turned ? second : first;
            const Touch& later = is_turned ? first : second;
            describe({hazard, earlier, later, names_[static_cast<size_t>(earlier.access.core)],
                      names_[static_cast<size_t>(later.access.core)]},
                     context_.cite, finding);
        });
    }

    void suggest_id(Finding& finding) const {
        const Pipe from = finding.missing_order->from;
        const Pipe to = finding.missing_order->to;
        for (int id = 0; id < isa::kEventIds; ++id) {
            if (flags_used_[models::flag_of(
                    {.opcode = isa::Opcode::SetFlag, .pipe = from, .peer = to, .id = id})])
                continue;
            finding.fix += fmt::format("; EVENT_ID{} is free", id);
            return;
        }
    }

    static constexpr uint64_t kWidestRatio = 4;
    static constexpr size_t kFewAccesses = 3;
    static constexpr size_t kCellsBeforeSpecks = 4096;
    // An instruction with more is a gather or a scatter, which keeps no pace.
    static constexpr size_t kMostAccessesOnTrails = 16;

    Shadow gm_;
    Trails trails_;
    Specks specks_;
    PerCore<std::array<Shadow, isa::kSpaceCount>> on_chip_;
    std::vector<std::string> names_;
    std::vector<uint64_t> repeats_run_;
    std::array<bool, models::kFlagCount> flags_used_{};
    bool alone_ = false;
    // Of the current step.
    std::vector<Touched> touched_;
    std::vector<FindingLog::Key> reported_;
};

const CheckerRegistration<RaceChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
