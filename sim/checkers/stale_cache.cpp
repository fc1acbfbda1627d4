// stale-cache: each core's scalar data cache writes back whole lines and is coherent with nothing else.
#include <fmt/core.h>

#include "aicsim/device_options.hpp"
#include "models/execution/publications.hpp"
#include "sim/checkers/checker.hpp"

namespace aicsim::sim {
namespace {

using isa::Access;
using isa::kCacheLineBytes;
using isa::Opcode;
using models::Epoch;
using models::Step;

constexpr Epoch kNever = ~Epoch{0};

// What one core has done with one line.
struct Copy {
    int core = 0;
    bool held = false;
    Mention loaded_by;
    // The bytes that changed in GM while the line was held.
    uint64_t outdated = 0;
    Mention outdated_by;
    // The bytes of its latest stores.
    uint64_t stored = 0;
    Mention stored_by;
    Epoch stored_at = 0;
    Epoch flushed_at = kNever;
    Epoch fenced_at = kNever;
    Mention polled_by;

    [[nodiscard]] bool dirty() const { return stored != 0 && flushed_at == kNever; }
};

using Line = boost::container::small_vector<Copy, 1>;

struct Cache {
    std::set<uint64_t> held;
    std::vector<uint64_t> unfenced;
};

class StaleCacheChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override {
        return {.steps = {Opcode::FlushLine, Opcode::FlushCache, Opcode::DataBarrier, Opcode::BarrierAll},
                .steps_with_accesses = true};
    }

    void on_step(const Step& step) override {
        const isa::Instruction& instruction = step.instruction;
        switch (instruction.opcode) {
            case Opcode::FlushLine:
                return flush(step, instruction.address - instruction.address % kCacheLineBytes);
            case Opcode::FlushCache:
                for (const uint64_t line : std::exchange(caches_[step.core.index].held, {}))
                    flush(step, line);
                return;
            case Opcode::DataBarrier:
                if (instruction.mode == DSB_UB) return;
                [[fallthrough]];
            case Opcode::BarrierAll:
                return fence(step);
            default:
                if (step.skipped) return;
                for (const Access& access : instruction.accesses) {
                    if (access.region.space() == isa::Space::Gm) visit(step, access);
                }
        }
    }

    models::StepShortcut step_shortcut(const Step& step) override {
        if (step.instruction.opcode != Opcode::Data) return Checker::step_shortcut(step);
        if (!reaches_gm(step.instruction)) return nullptr;
        return [this](const Step& repeat) {
            if (repeat.instruction.pipe == isa::Pipe::S || !lines_.empty()) on_step(repeat);
        };
    }

    void on_core_end(const models::CoreView& core, const models::Clock& /*at_return*/) override {
        for (const uint64_t address : caches_[core.index].held) {
            Line& line = lines_[address];
            Copy* copy = find(line, core.index);
            copy->held = false;
            if (copy->dirty() && copy->polled_by.site != 0) report_unflushed(copy->polled_by, *copy, address);
            if (copy->stored == 0) line.erase(line.begin() + (copy - line.data()));
            if (line.empty()) lines_.erase(address);
        }
        caches_.erase(core.index);
        recent_ = {};
    }

private:
    static Copy* find(Line& line, int core) {
        const auto found = std::ranges::find(line, core, &Copy::core);
        return found == line.end() ? nullptr : &*found;
    }

    void flush(const Step& step, uint64_t address) {
        const auto line = lines_.find(address);
        Copy* copy = line == lines_.end() ? nullptr : find(line->second, step.core.index);
        if (copy == nullptr || !copy->held) return;
        Cache& cache = caches_[step.core.index];
        cache.held.erase(address);
        copy->held = false;
        copy->outdated = 0;
        if (!copy->dirty()) return;
        copy->flushed_at = step.epoch;
        cache.unfenced.push_back(address);
    }

    void fence(const Step& step) {
        if (lines_.empty()) return;
        for (const uint64_t address : std::exchange(caches_[step.core.index].unfenced, {})) {
            Copy* copy = find(lines_[address], step.core.index);
            if (!copy->dirty()) copy->fenced_at = step.epoch;
        }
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
            return lines_.lower_bound(address - address % kCacheLineBytes);
        };
        if (const auto first = first_from(region.begin());
            first == lines_.end() || first->first >= region.end())
            return;
        region.for_each_run([&](uint64_t address, uint64_t bytes) {
            for (auto line = first_from(address); line != lines_.end() && line->first < address + bytes;
                 ++line) {
                const uint64_t from = std::max(address, line->first);
                const uint64_t count = std::min(address + bytes, line->first + kCacheLineBytes) - from;
                models::for_each_line(from, count, [&](uint64_t base, uint64_t mask) {
                    for (Copy& copy : line->second) meet(step, access, copy, base, mask);
                });
            }
        });
    }

    Line& line_at(uint64_t address) {
        for (const auto& [recent, line] : recent_) {
            if (recent == address) return *line;
        }
        std::shift_right(recent_.begin(), recent_.end(), 1);
        recent_.front() = {address, &lines_[address]};
        return *recent_.front().second;
    }

    void use_cached(const Step& step, const Access& access, uint64_t address, uint64_t mask) {
        Line& line = line_at(address);
        for (Copy& other : line) {
            if (other.core != step.core.index) meet(step, access, other, address, mask);
        }
        Copy* own = find(line, step.core.index);
        if (own == nullptr) own = &line.emplace_back(Copy{step.core.index});
        if (!std::exchange(own->held, true)) {
            own->loaded_by = step.instruction;
            caches_[step.core.index].held.insert(address);
        }
        if ((own->outdated & (access.writes() ? ~mask : mask)) != 0)
            report_outdated(step, access, *own, address);
        if (!access.writes()) return;
        own->outdated &= ~mask;
        own->stored |= mask;
        own->stored_by = step.instruction;
        own->stored_at = step.epoch;
        own->flushed_at = own->fenced_at = kNever;
    }

    // An access that does not go through this copy of the line.
    void meet(const Step& step, const Access& access, Copy& copy, uint64_t address, uint64_t mask) {
        const Epoch seen = step.start.of(copy.core)[isa::index_of(isa::Pipe::S)];
        if (access.writes()) {
            // Stores to the same bytes with no order at all are the race checker's.
            const bool races = (copy.stored & mask) != 0 && seen < copy.stored_at;
            if (copy.stored != 0 && seen < copy.flushed_at && !races) {
                report_shared_line(step, copy, address);
            } else if (copy.held) {
                copy.outdated |= mask;
                copy.outdated_by = step.instruction;
            }
            if (seen >= copy.flushed_at) copy.stored &= ~mask;
        } else if ((copy.stored & mask) != 0) {
            if (access.kind == Access::Kind::Poll && copy.core != step.core.index) {
                copy.polled_by = step.instruction;
            } else if (seen >= copy.stored_at && seen < copy.flushed_at) {
                report_unflushed(step.instruction, copy, address);
            } else if (seen >= copy.flushed_at && seen < copy.fenced_at) {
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
                   const bool own = copy.core == step.core.index;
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

    std::map<uint64_t, Line> lines_;
    std::array<std::pair<uint64_t, Line*>, 4> recent_{};
    PerCore<Cache> caches_;
};

const CheckerRegistration<StaleCacheChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
