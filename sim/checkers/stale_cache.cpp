// stale-cache: each core's scalar data cache writes back whole lines and is coherent with nothing else.
#include <fmt/format.h>

#include "aicsim/device_options.hpp"
#include "models/execution/signal_writes.hpp"
#include "sim/checkers/cached_lines.hpp"
#include "sim/checkers/checker.hpp"

namespace aicsim::sim {
namespace {

using isa::Access;
using isa::kCacheLineBytes;
using isa::Opcode;
using models::Epoch;
using models::Step;

struct Cache {
    CachedLines::Marks held, unfenced;
};

class StaleCacheChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override {
        return {.steps = {Opcode::FlushLine, Opcode::FlushCache, Opcode::DataBarrier, Opcode::BarrierAll},
                .accesses = models::Interest::Accesses::ToGm};
    }

    void on_step(const Step& step) override {
        const isa::Instruction& instruction = step.instruction;
        core_ = &step.core;
        switch (instruction.opcode) {
            case Opcode::FlushLine:
                return flush(step, instruction.address - instruction.address % kCacheLineBytes);
            case Opcode::FlushCache:
                return flush_all(step);
            case Opcode::DataBarrier:
                if (instruction.mode == DSB_UB) return;
                [[fallthrough]];
            case Opcode::BarrierAll:
                return fence(step);
            default:
                if (step.skipped || (lines_.empty() && instruction.pipe != isa::Pipe::S)) return;
                for (const Access& access : instruction.accesses) {
                    if (access.region.space() == isa::Space::Gm) visit(step, access);
                }
        }
    }

    void on_core_end(const models::CoreView& core, const models::Clock& /*at_return*/) override {
        core_ = &core;
        lines_.visit(std::move(caches_[core.actor].held), [&](uint64_t first, CachedLines::Stretch& stretch) {
            Copy* copy = find(stretch.copies, core.actor);
            if (copy == nullptr || !std::exchange(copy->held, false)) return;
            for (uint64_t i = 0; copy->dirty() && copy->polled_by.site != 0 && i < stretch.count; ++i)
                report_unflushed(copy->polled_by, *copy, first + i * stretch.pitch);
            if (copy->dirty() && context_.task_of(core).build.discards_scalar_cache)
                report_discarded(*copy, first);
            if (copy->stored == 0)
                stretch.copies.erase(stretch.copies.begin() + (copy - stretch.copies.data()));
        });
        caches_.erase(core.actor);
    }

private:
    static Copy* find(Copies& copies, isa::ActorId actor) {
        const auto found = std::ranges::find(copies, actor, &Copy::actor);
        return found == copies.end() ? nullptr : &*found;
    }

    void flush(const Step& step, uint64_t address) {
        if (lines_.next_known(address) == address && release(step, lines_.open(address)))
            lines_.mark(caches_[step.core.actor].unfenced, address);
    }

    void flush_all(const Step& step) {
        Cache& cache = caches_[step.core.actor];
        lines_.visit(std::exchange(cache.held, {}), [&](uint64_t first, CachedLines::Stretch& stretch) {
            if (!release(step, stretch.copies)) return;
            for (uint64_t i = 0; i < stretch.count; ++i)
                lines_.mark(cache.unfenced, first + i * stretch.pitch);
        });
    }

    // Returns whether the core writes its copy back.
    static bool release(const Step& step, Copies& copies) {
        Copy* copy = find(copies, step.core.actor);
        if (copy == nullptr || !std::exchange(copy->held, false)) return false;
        copy->outdated = 0;
        if (!copy->dirty()) return false;
        copy->at.flushed = step.epoch;
        copy->pace.flushed = 0;
        return true;
    }

    void fence(const Step& step) {
        if (lines_.empty()) return;
        lines_.visit(
            std::exchange(caches_[step.core.actor].unfenced, {}),
            [&](uint64_t /*first*/, CachedLines::Stretch& stretch) {
                Copy* copy = find(stretch.copies, step.core.actor);
                if (copy == nullptr || copy->at.flushed == Copy::kNever || copy->at.fenced != Copy::kNever)
                    return;
                copy->at.fenced = step.epoch;
                copy->pace.fenced = 0;
            });
    }

    void visit(const Step& step, const Access& access) {
        const isa::Region& region = access.region;
        if (access.cached) {
            return region.for_each_run([&](uint64_t address, uint64_t bytes) {
                models::for_each_line(address, bytes, [&](uint64_t line, uint64_t mask) {
                    use_cached(step, access, line, mask);
                });
            });
        }
        const auto first_from = [this](uint64_t address) {
            return lines_.next_known(address - address % kCacheLineBytes);
        };
        if (first_from(region.begin()) >= region.end()) return;
        region.for_each_run([&](uint64_t address, uint64_t bytes) {
            for (uint64_t line = first_from(address); line < address + bytes;
                 line = first_from(line + kCacheLineBytes)) {
                const uint64_t from = std::max(address, line);
                const uint64_t count = std::min(address + bytes, line + kCacheLineBytes) - from;
                models::for_each_line(from, count, [&](uint64_t base, uint64_t mask) {
                    for (Copy& copy : lines_.open(line)) meet(step, access, copy, base, mask);
                });
            }
        });
    }

    void use_cached(const Step& step, const Access& access, uint64_t address, uint64_t mask) {
        Copies& line = lines_.open(address);
        for (Copy& other : line) {
            if (other.actor != step.core.actor) meet(step, access, other, address, mask);
        }
        Copy* own = find(line, step.core.actor);
        if (own == nullptr) own = &line.emplace_back(Copy{step.core.actor});
        if (!std::exchange(own->held, true)) {
            own->loaded_by = step.instruction;
            lines_.mark(caches_[step.core.actor].held, address);
        }
        if ((own->outdated & (access.writes() ? ~mask : mask)) != 0)
            report_outdated(step, access, *own, address);
        if (!access.writes()) return;
        own->outdated &= ~mask;
        own->stored |= mask;
        own->stored_by = step.instruction;
        own->at = {step.epoch};
    }

    // An access that does not go through this copy of the line.
    void meet(const Step& step, const Access& access, Copy& copy, uint64_t address, uint64_t mask) {
        const Epoch seen = step.start.of(copy.actor)[isa::index_of(isa::Pipe::S)];
        // A runtime flushes the cache as a task ends.
        if (seen == models::Clock::kEnded) return;
        if (access.writes()) {
            // Stores to the same bytes with no order at all are the race checker's.
            const bool races = (copy.stored & mask) != 0 && seen < copy.at.stored;
            if (copy.stored != 0 && seen < copy.at.flushed && !races) {
                report_shared_line(step, copy, address);
            } else if (copy.held) {
                copy.outdated |= mask;
                copy.outdated_by = step.instruction;
            }
            if (seen >= copy.at.flushed) copy.stored &= ~mask;
        } else if ((copy.stored & mask) != 0) {
            if ((access.kind == Access::Kind::Poll || step.looks_again) && copy.actor != step.core.actor) {
                copy.polled_by = step.instruction;
            } else if (seen >= copy.at.stored && seen < copy.at.flushed) {
                report_unflushed(step.instruction, copy, address);
            } else if (seen >= copy.at.flushed && seen < copy.at.fenced) {
                report_unfenced(step.instruction, copy, address);
            }
        }
    }

    template <class Describe>
    void report(int variant, const Mention& second, const Mention& first, uint64_t line, Describe describe) {
        context_.log.add({isa::rule::kStaleCache, second.site, first.site, variant}, [&](Finding& finding) {
            const isa::Region bytes(isa::Space::Gm, line, kCacheLineBytes);
            finding.notes = {fmt::format("the line is {}", context_.cite.bytes(bytes))};
            finding.depends_on_data = true;
            describe(finding, Citations::instruction(second), context_.cite.operand(second, -1, bytes));
            if (!context_.task_of(*core_).build.inserts_dcci) return;
            finding.severity = Severity::Warning;
            finding.notes.emplace_back(
                "the build lets the compiler insert dcci, but no manual says where it does");
        });
    }

    void report_unflushed(const Mention& reader, const Copy& copy, uint64_t line) {
        report(0, reader, copy.stored_by, line, [&](Finding& finding, const auto& actor, const auto& buffer) {
            finding.message = fmt::format(
                "{} may read old contents of {}: a scalar store is still in its core's cache", actor, buffer);
            finding.locations = {context_.cite.at(reader, "reads GM"),
                                 context_.cite.at(copy.stored_by, "writes only the cache")};
            finding.fix =
                "after the store, call dcci on its address and then dsb(DSB_DDR), before signalling the "
                "reader";
        });
    }

    void report_discarded(const Copy& copy, uint64_t line) {
        report(4, copy.stored_by, {}, line, [&](Finding& finding, const auto& actor, const auto& buffer) {
            finding.message =
                fmt::format("{} to {} is lost: the build discards the scalar cache when the kernel returns",
                            actor, buffer);
            finding.locations = {context_.cite.at(copy.stored_by, "writes only the cache")};
            finding.fix = "call dcci on its address before returning, or build without --cce-no-dcache-flush";
        });
    }

    void report_unfenced(const Mention& reader, const Copy& copy, uint64_t line) {
        report(1, reader, copy.stored_by, line, [&](Finding& finding, const auto& actor, const auto& buffer) {
            finding.severity = Severity::Warning;
            finding.message =
                fmt::format("{} may read {} before a dcci has finished writing it back", actor, buffer);
            finding.locations = {context_.cite.at(reader, "reads GM"),
                                 context_.cite.at(copy.stored_by, "flushed, but with no dsb")};
            finding.fix = "call dsb(DSB_DDR) after the dcci";
        });
    }

    void report_outdated(const Step& step, const Access& access, const Copy& copy, uint64_t line) {
        report(
            2, step.instruction, copy.outdated_by, line,
            [&](Finding& finding, const auto& actor, const auto& buffer) {
                finding.message = fmt::format("{} may {} an outdated cache line of {}", actor,
                                              access.writes() ? "write back" : "read", buffer);
                finding.locations = {context_.cite.at(step.instruction,
                                                      fmt::format("{} uses its cached copy", step.core.name)),
                                     context_.cite.at(copy.outdated_by, "GM changes here")};
                if (copy.loaded_by.site != step.instruction.site)
                    finding.locations.push_back(context_.cite.at(copy.loaded_by, "the line was cached here"));
                finding.fix = "call dcci on the address before this access";
            });
    }

    void report_shared_line(const Step& step, const Copy& copy, uint64_t line) {
        report(3, step.instruction, copy.stored_by, line,
               [&](Finding& finding, const auto& actor, const auto& buffer) {
                   const bool own = copy.actor == step.core.actor;
                   finding.message =
                       fmt::format("{} writes a 64-byte line of {} that {} may write back over it", actor,
                                   buffer, own ? "the scalar cache" : "another core");
                   finding.locations = {
                       context_.cite.at(step.instruction,
                                        fmt::format("{} writes part of the line", step.core.name)),
                       context_.cite.at(copy.stored_by, "this store is written back with its whole line")};
                   finding.fix = own ? "call dcci and dsb(DSB_DDR) after the scalar store"
                                     : "give each core a 64-byte line of its own, or write with TSTORE";
               });
    }

    CachedLines lines_;
    PerActor<Cache> caches_;
    const models::CoreView* core_ = nullptr;  // of the current event
};

const CheckerRegistration<StaleCacheChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
