// event-pool-overflow, event-reuse and event-leak for the flags within a core, judged in program order.
#include <fmt/format.h>

#include "models/execution/flags.hpp"
#include "sim/checkers/checker.hpp"

namespace aicsim::sim {
namespace {

using isa::Instruction;
using isa::kEventIds;
using isa::Opcode;
using isa::Pipe;
using models::CoreView;

struct Flag {
    int64_t raised = 0;  // sets less waits; negative while a wait is ahead of its set
    bool set_last = false;
    Mention last_set;
};

// The flags of one pair of pipes.
struct Pool {
    int held = 0;  // those that are raised
    int peak = 0;
    std::array<Flag, kEventIds> flags;
};

using Pools = std::array<Pool, models::kFlagCount / kEventIds>;

// These stand for the completion records of asynchronous copies, which take no event id.
bool concerns_dma(const Instruction& instruction) {
    return instruction.pipe == Pipe::Dma || instruction.peer == Pipe::Dma;
}

std::string pair_of(const Instruction& instruction) {
    const bool sets = instruction.opcode == Opcode::SetFlag;
    return fmt::format("from {} to {}", name(sets ? instruction.pipe : instruction.peer),
                       name(sets ? instruction.peer : instruction.pipe));
}

class EventChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override {
        return {.issues = {Opcode::SetFlag, Opcode::WaitFlag}};
    }

    void on_issue(const CoreView& core, const Instruction& instruction) override {
        if (!concerns_dma(instruction)) track(core, instruction, pool_of(core, instruction));
    }

    void on_core_end(const CoreView& core, const models::Clock& /*at_return*/) override {
        const Pools& pools = pools_[core.actor];
        for (size_t pair = 0; pair < pools.size(); ++pair) {
            for (size_t id = 0; id < kEventIds && pools[pair].held > 0; ++id) {
                const Flag& flag = pools[pair].flags[id];
                if (flag.raised > 0) report_leak(core, pair * kEventIds + id, flag);
            }
        }
        pools_.erase(core.actor);
    }

    void finish() override {
        for (size_t pair = 0; pair < peaks_.size(); ++pair) {
            const auto from = static_cast<Pipe>(pair / isa::kPipeCount);
            const auto to = static_cast<Pipe>(pair % isa::kPipeCount);
            if (peaks_[pair] > 0) context_.result.events.push_back({from, to, peaks_[pair]});
        }
    }

private:
    Pool& pool_of(const CoreView& core, const Instruction& instruction) {
        return pools_[core.actor][models::flag_of(instruction) / kEventIds];
    }

    void track(const CoreView& core, const Instruction& instruction, Pool& pool) {
        const bool sets = instruction.opcode == Opcode::SetFlag;
        Flag& flag = pool.flags[static_cast<size_t>(instruction.id) % kEventIds];
        if (instruction.id < 0 || instruction.id >= kEventIds) {
            // A wait only repeats the fault of its set.
            if (sets || flag.raised <= 0) report_overflow(core, instruction, pool);
        } else if (sets && flag.set_last && flag.raised > 0) {
            if (instruction.from_event && pool.held == kEventIds) {
                report_overflow(core, instruction, pool);
            } else {
                report_reuse(core, instruction, flag);
            }
        }
        flag.set_last = sets;
        if (!sets) {
            pool.held -= --flag.raised == 0 ? 1 : 0;
            return;
        }
        pool.held += ++flag.raised == 1 ? 1 : 0;
        flag.last_set = instruction;
        context_.flags_used[models::flag_of(instruction)] = true;
        if (pool.held <= pool.peak) return;
        pool.peak = pool.held;
        int& peak = peaks_[models::flag_of(instruction) / kEventIds];
        peak = std::max(peak, pool.peak);
    }

    [[gnu::cold]] void report_overflow(const CoreView& core, const Instruction& instruction,
                                       const Pool& pool) {
        context_.log.add({isa::rule::kEventPoolOverflow, instruction.site}, [&](Finding& finding) {
            const size_t wrapped = models::flag_of(instruction) % kEventIds;
            finding.message =
                instruction.from_event
                    ? fmt::format("a ninth event {} is live, but a pair of pipes has 8 ids",
                                  pair_of(instruction))
                    : fmt::format("event id {} {} does not exist: a pair of pipes has ids 0 to 7",
                                  instruction.id, pair_of(instruction));
            finding.locations = {context_.cite.at(instruction, fmt::format("falls on EVENT_ID{}", wrapped))};
            cite_holders(pool.flags, finding);
            finding.notes = {
                fmt::format("{} of the 8 ids are raised at this point; first on {}", pool.held, core.name)};
            finding.fix = "wait for an earlier event and use its id again";
        });
    }

    void cite_holders(std::span<const Flag> pool, Finding& finding) const {
        const size_t first = finding.locations.size();
        for (size_t id = 0; id < pool.size(); ++id) {
            if (pool[id].last_set.site == 0) continue;
            const std::string_view verb = pool[id].raised > 0 ? "holds" : "last used";
            Location holder = context_.cite.at(pool[id].last_set, fmt::format("{} id {}", verb, id));
            const auto same = std::find_if(
                finding.locations.begin() + static_cast<ptrdiff_t>(first), finding.locations.end(),
                [&](const Location& known) { return known == holder && known.label.starts_with(verb); });
            if (same == finding.locations.end()) {
                finding.locations.push_back(std::move(holder));
            } else {
                same->label += fmt::format(", {}", id);
            }
        }
    }

    [[gnu::cold]] void report_reuse(const CoreView& core, const Instruction& instruction, const Flag& flag) {
        context_.log.add(
            {isa::rule::kEventReuse, instruction.site, flag.last_set.site,
             static_cast<int64_t>(models::flag_of(instruction))},
            [&](Finding& finding) {
                finding.message =
                    fmt::format("{} is set twice with no wait between", Citations::flag(instruction));
                finding.flag = Citations::flag(instruction);
                finding.pipes = {instruction.pipe, instruction.peer};
                finding.locations = {
                    context_.cite.at(instruction, instruction.hidden
                                                      ? fmt::format("`{}` sets it again for its own use",
                                                                    instruction.mnemonic)
                                                      : "set again"),
                    context_.cite.at(flag.last_set, "set here and not yet waited for")};
                finding.notes = {fmt::format(
                    "a flag is one bit, so a set may be lost and the device may hang; first on {}",
                    core.name)};
                finding.fix = instruction.hidden
                                  ? "give your own flag another id, or wait for it before this instruction"
                                  : "wait for the first set before the second, or give them different ids";
            });
    }

    void report_leak(const CoreView& core, size_t number, const Flag& flag) {
        context_.log.add(
            {isa::rule::kEventLeak, flag.last_set.site, 0, static_cast<int64_t>(number)},
            [&](Finding& finding) {
                const size_t pair = number / kEventIds;
                const MissingOrder wait{static_cast<Pipe>(pair / isa::kPipeCount),
                                        static_cast<Pipe>(pair % isa::kPipeCount),
                                        static_cast<int>(number % kEventIds)};
                finding.missing_order = wait;
                finding.flag = Citations::flag(number);
                finding.pipes = {wait.from, wait.to};
                finding.message =
                    fmt::format("{} is still set when the kernel ends", Citations::flag(number));
                finding.locations = {context_.cite.at(flag.last_set, "nothing waits for this set")};
                finding.notes = {
                    fmt::format("the next kernel on the core inherits it, and a wait of its own passes "
                                "early; first on {}",
                                core.name)};
                finding.fix =
                    fmt::format("add wait_flag(PIPE_{}, PIPE_{}, EVENT_ID{}) before the kernel returns",
                                name(wait.from), name(wait.to), wait.id);
            });
    }

    PerActor<Pools> pools_;
    std::array<int, isa::kPipeCount * isa::kPipeCount> peaks_{};
};

const CheckerRegistration<EventChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
