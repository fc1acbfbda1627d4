// uninitialized-read: follows undefined bytes through instructions, until they reach GM or a scalar.
#include "isa/stretches.hpp"
#include "models/execution/uncomputed.hpp"
#include "sim/checkers/checker.hpp"
#include "sim/checkers/library_scratch.hpp"
#include "sim/checkers/scalar_relay.hpp"
#include "sim/checkers/taint_map.hpp"
#include "sim/checkers/uninitialized_wording.hpp"
#include "sim/checkers/unwritten_gm.hpp"

namespace aicsim::sim {
namespace {

using isa::Access;
using isa::Space;
using isa::Taint;
using models::Step;

// Which bytes a selection taints depends on the values of its mask.
bool selects(const isa::Instruction& instruction) {
    const auto* work = std::get_if<isa::VectorWork>(&instruction.work);
    return work != nullptr && !instruction.has_fixed_pattern &&
           std::ranges::count(work->passes, isa::VectorOp::Select, &isa::VectorPass::op) > 0;
}

class UninitializedChecker : public Checker, private isa::DefinednessByStretches {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override {
        return {.accesses = models::Interest::Accesses::Any};
    }

    void on_step(const Step& step) override {
        step_ = &step;
        if (concerns_undefined_bytes(step)) follow(step);
    }

    void on_notice(const models::CoreView& core, isa::SiteId /*site*/, std::string_view /*mnemonic*/,
                   const isa::Notice& notice) override {
        const auto* objection = dynamic_cast<const isa::Objection*>(&notice);
        if (objection != nullptr && objection->severity == Severity::Error)
            excuse(core, objection->result, 1);
    }

    // What has not been written may be what the deadlock holds back.
    void on_standstill(std::span<const models::BlockedPipe> /*blocked*/) override { is_stuck_ = true; }

    void on_core_gone(const models::CoreView& core) override { maps_.erase(core.actor); }

    void finish() override {
        for (const auto& [call, load] : relay_.held())
            escapes_.try_emplace(load.taint, TaintEscape{load.instruction, false, load.core, load.count});
        for (const auto& [taint, escape] : escapes_) {
            const TaintOrigin& origin = origins_[taint];
            if (origin.is_early_read) {
                context_.library.release(origin.reader.site, context_.log);
            } else if (!is_stuck_ && !context_.spoiled_reads.contains(origin.reader.site)) {
                context_.log.add({isa::rule::kUninitializedRead, origin.reader.site, 0, taint},
                                 [&, &how = escape](Finding& finding) {
                                     describe(origin, how, context_.cite, finding);
                                     finding.task_id = how.task;
                                 });
            }
        }
    }

private:
    struct Mark {
        Space space;
        uint64_t address, bytes;
        Taint taint;
    };

    // The bytes of an access that is an error already count as defined, so that it is reported once.
    void excuse(const models::CoreView& core, const isa::Region& region, uint64_t alignment) {
        TaintMap* map = map_of(core, region.space());
        if (map == nullptr || region.empty()) return;
        const uint64_t begin = region.begin() / alignment * alignment;
        map->fill(begin, isa::round_up(region.end(), alignment) - begin, 0);
    }

    TaintMap* map_of(Space space) { return map_of(step_->core, space); }

    TaintMap* map_of(const models::CoreView& core, Space space) {
        const isa::ActorId owner = core.owner[isa::index_of(space)];
        if (owner == isa::ActorId::None) return nullptr;
        TaintMap& map = maps_[owner][isa::index_of(space == Space::SecondUb ? Space::Ub : space)];
        if (!map.is_reserved()) map.reserve(context_.target.capacity[isa::index_of(space)]);
        return &map;
    }

    bool concerns_undefined_bytes(const Step& step) {
        if (!early_reads_.empty() || !relay_.held().empty()) return true;
        return std::ranges::any_of(step.instruction.accesses, [this](const Access& access) {
            const isa::Region& region = access.region;
            if (region.space() == Space::Gm) return gm_.may_hold(region);
            if (access.role != Access::Role::Data || region.begin() == kLibraryScratchStart) return true;
            const TaintMap* map = map_of(region.space());
            return map != nullptr && !map->is_surely_defined(region.begin(), region.end());
        });
    }

    [[gnu::noinline]] void follow(const Step& step) {
        const isa::Instruction& instruction = step.instruction;
        marks_.clear();
        if (!escaped_.empty()) escaped_.clear();
        undefined_gm_bytes_ = 0;
        for (const Access& access : instruction.accesses) {
            if (access.region.begin() % access.alignment != 0)
                excuse(step.core, access.region, access.alignment);
        }
        if (const Taint taint = step.skipped ? 0 : first_undefined_input(); taint != 0) propagate(taint);
        if (!step.skipped) follow_atomics();
        if (const Taint taint = relay_.take(step); taint != 0) mark_results(taint);
        early_reads_.clear();
        if (undefined_gm_bytes_ > 0 && undefined_gm_bytes_ < bytes_stored()) {
            for (const Taint taint : escaped_) escapes_[taint].beside_defined_data = true;
        }
        for (const Access& access : instruction.accesses) {
            if (access.writes() && access.role != Access::Role::Data) write(access, spoiled_by(access.role));
        }
        for (const Access& access : instruction.accesses) {
            if (access.writes() && access.role == Access::Role::Data) write(access, 0);
        }
        for (const Mark& mark : marks_) map_of(mark.space)->fill(mark.address, mark.bytes, mark.taint);
        if (const auto used = scratch_.revealed_by(step))
            write({*used}, spoiled_by(Access::Role::HiddenScratch));
    }

    void follow_atomics() {
        for (const Access& access : step_->instruction.accesses) {
            if (access.kind != Access::Kind::Atomic) continue;
            if (const Taint taint = taint_in_gm(access.region); taint != 0) escape(taint, true);
        }
    }

    // An instruction that cannot say where each byte goes counts only if it reads nothing else.
    Taint taint_in_gm(const isa::Region& region) {
        if (!gm_.may_hold(region)) return 0;
        bool any = false, all = true;
        region.for_each_run([&](uint64_t address, uint64_t bytes) {
            any = any || gm_.may_hold({Space::Gm, address, bytes});
            all = all && gm_.holds_all(address, bytes);
        });
        return (step_->instruction.propagate ? any : all) ? first_read(TaintMap::kNeverWritten, region) : 0;
    }

    [[nodiscard]] uint64_t bytes_stored() const {
        uint64_t bytes = 0;
        for (const Access& access : step_->instruction.accesses) {
            if (access.writes() && access.region.space() == Space::Gm) bytes += access.region.bytes();
        }
        return bytes;
    }

    Taint first_undefined_input() {
        Taint taint = 0;
        for (const Access& access : step_->instruction.accesses) {
            if (access.writes() || access.role != Access::Role::Data) continue;
            const Space space = access.region.space();
            if (space == Space::Gm && taint == 0) taint = taint_in_gm(access.region);
            const TaintMap* map = map_of(space);
            if (map == nullptr || map->is_surely_defined(access.region.begin(), access.region.end()))
                continue;
            access.region.for_each_run([&](uint64_t address, uint64_t bytes) {
                if (taint == 0) taint = of(space, address, bytes);
            });
        }
        return taint == 0 && !early_reads_.empty() ? early_read() : taint;
    }

    Taint early_read() {
        return intern({kEarlyRead, step_->instruction.site, 0},
                      [&] { return TaintOrigin{.reader = step_->instruction, .is_early_read = true}; });
    }

    [[nodiscard]] bool is_read_early(const isa::Region& bytes) const {
        return std::ranges::any_of(early_reads_,
                                   [&](const isa::Region& read) { return read.overlaps(bytes); });
    }

    void propagate(Taint taint) {
        const isa::Instruction& instruction = step_->instruction;
        if (step_->uncomputed && selects(instruction) && !context_.system->options().makes_up_values)
            models::Uncomputed::refuse(instruction);
        if (instruction.propagate) return instruction.propagate(step_->core.memory, *this);
        if (!mark_results(taint) && instruction.pipe == isa::Pipe::S && !relay_.hold(*step_, taint))
            escape(taint, false);
    }

    // Returns whether there are any.
    bool mark_results(Taint taint) {
        bool writes = false;
        for (const Access& access : step_->instruction.accesses) {
            if (!access.writes() || access.role != Access::Role::Data) continue;
            writes = true;
            access.region.for_each_run([&](uint64_t address, uint64_t bytes) {
                mark(access.region.space(), address, bytes, taint);
            });
        }
        return writes;
    }

    void write(const Access& access, Taint taint) {
        if (access.region.space() == Space::Gm && !step_->skipped) return gm_.note_write(access.region);
        TaintMap* map = map_of(access.region.space());
        if (map == nullptr || (step_->skipped && access.region.run_count() > kMostRunsWhenSkipped)) return;
        if (taint == 0 && map->is_surely_defined(access.region.begin(), access.region.end())) return;
        access.region.for_each_run(
            [&](uint64_t address, uint64_t bytes) { map->fill(address, bytes, taint); });
    }

    Taint of(Space space, uint64_t address, uint64_t bytes) override {
        if (context_.checker_effort != nullptr) *context_.checker_effort += kEffortPerLookup;
        if (space == Space::Gm) {
            const isa::Region moved(space, address + step_->instruction.gm_shift, bytes);
            if (gm_.may_hold(moved)) return first_read(TaintMap::kNeverWritten, moved);
        }
        const TaintMap* map = map_of(space);
        const Taint taint = map != nullptr ? map->find(address, bytes) : 0;
        if (taint == 0 && !early_reads_.empty() && is_read_early({space, address, bytes}))
            return early_read();
        if (taint == 0 || origins_[taint].reader.site != 0) return taint;
        if (is_own_scratch(origins_[taint])) return 0;
        return first_read(taint, {space, address, bytes});
    }

    // The later steps of a call into the library go on using it.
    bool is_own_scratch(const TaintOrigin& origin) {
        return origin.cause == Access::Role::HiddenScratch &&
               context_.library.calls().are_one(origin.spoiler, step_->instruction);
    }

    uint64_t alike(Space space, uint64_t address, uint64_t bytes) override {
        if (space == Space::Gm) return gm_.alike(address + step_->instruction.gm_shift, bytes);
        if (!early_reads_.empty()) return 1;
        const TaintMap* map = map_of(space);
        return map != nullptr ? map->alike(address, bytes) : bytes;
    }

    void mark(Space space, uint64_t address, uint64_t bytes, Taint taint) override {
        if (space == Space::Gm) {
            if (taint == 0) return;
            undefined_gm_bytes_ += bytes;
            return escape(taint, true);
        }
        Mark* last = marks_.empty() ? nullptr : &marks_.back();
        if (last != nullptr && last->space == space && last->taint == taint &&
            last->address + last->bytes == address) {
            last->bytes += bytes;
        } else {
            marks_.push_back({space, address, bytes, taint});
        }
    }

    Taint first_read(Taint unread, const isa::Region& bytes) {
        const isa::Instruction& instruction = step_->instruction;
        const auto read = std::ranges::find_if(instruction.accesses, [&](const Access& access) {
            return !access.writes() && access.region.overlaps(bytes);
        });
        const int operand = read == instruction.accesses.end() ? -1 : read->operand;
        const bool is_padding = unread == TaintMap::kNeverWritten && is_read_as_padding(bytes);
        return intern({is_padding ? kUnwrittenPadding : unread, instruction.site, operand}, [&] {
            TaintOrigin origin = origins_[unread];
            if (is_padding) origin.cause = Access::Role::Padding;
            origin.reader = instruction;
            origin.pipe = instruction.pipe;
            origin.read = read == instruction.accesses.end() ? Access{bytes} : *read;
            return origin;
        });
    }

    // A move of whole fractals also declares which of their bytes lie past the tile's valid shape.
    [[nodiscard]] bool is_read_as_padding(const isa::Region& bytes) const {
        const auto is_padding = [&](uint64_t address) {
            return std::ranges::any_of(step_->instruction.accesses, [&](const Access& access) {
                return !access.writes() && access.role == Access::Role::Padding &&
                       access.region.overlaps({bytes.space(), address, 1});
            });
        };
        return is_padding(bytes.begin()) && is_padding(bytes.end() - 1);
    }

    Taint spoiled_by(Access::Role role) {
        return intern({0, step_->instruction.site, static_cast<int>(role)}, [&] {
            return TaintOrigin{role, step_->instruction};
        });
    }

    template <class Make>
    Taint intern(const std::tuple<Taint, isa::SiteId, int>& key, Make make) {
        Taint& taint = interned_[key];
        if (taint != 0) return taint;
        if (origins_.size() > TaintMap::kLastTaint)
            throw isa::Unsupported("too many lines handle undefined data");
        origins_.push_back(make());
        return taint = static_cast<Taint>(origins_.size() - 1);
    }

    void escape(Taint taint, bool to_gm) {
        if (!escaped_.insert(taint).second) return;
        TaintEscape& escape = escapes_[taint];
        if (escape.count == 0)
            escape = {.sink = step_->instruction,
                      .to_gm = to_gm,
                      .core = step_->core.name,
                      .task = step_->core.task};
        ++escape.count;
    }

    static constexpr Taint kUnwrittenPadding = TaintMap::kLastTaint + 1;  // only as a key
    static constexpr Taint kEarlyRead = 0;  // likewise; a spoiled role is never Data
    static constexpr uint64_t kEffortPerLookup = 10;
    static constexpr uint64_t kMostRunsWhenSkipped = 1 << 20;

    PerActor<std::array<TaintMap, isa::kSpaceCount>> maps_;
    std::vector<TaintOrigin> origins_ = std::vector<TaintOrigin>(TaintMap::kNeverWritten + 1);
    std::map<std::tuple<Taint, isa::SiteId, int>, Taint> interned_;
    std::map<Taint, TaintEscape> escapes_;
    bool is_stuck_ = false;
    UnwrittenGm gm_{context_.gm};
    LibraryScratch scratch_{context_.library.calls()};
    ScalarRelay relay_{context_.library.calls()};
    // Of the current step.
    std::vector<isa::Region>& early_reads_ = context_.library.early_reads();
    const Step* step_ = nullptr;
    std::vector<Mark> marks_;
    std::set<Taint> escaped_;
    uint64_t undefined_gm_bytes_ = 0;
};

const CheckerRegistration<UninitializedChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
