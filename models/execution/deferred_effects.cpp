#include "models/execution/deferred_effects.hpp"

#include <ranges>

#include "models/execution/data_path.hpp"
#include "models/execution/run_state.hpp"
#include "models/junk.hpp"

namespace aicsim::models {
namespace {

using Licence = SchedulePolicy::Licence;

constexpr size_t kMostScalarWrites = 1024;
constexpr size_t kMostRetired = 256;

}  // namespace

DeferredEffects::Reaches::Reaches(const CoreView& core, std::span<const isa::Access> accesses) {
    for (const isa::Access& access : accesses) {
        if (access.region.empty()) continue;
        Reach& reach = all.emplace_back(Reach{
            access.region, access.kind, access.writes() && access.role == isa::Access::Role::HiddenScratch});
        reach.region.shift(reinterpret_cast<uintptr_t>(core.memory.at(access.region.space(), 0)));
        const size_t where = access.region.space() == isa::Space::Gm ? 1 : 0;
        begin.at(where) = std::min(begin.at(where), reach.region.begin());
        end.at(where) = std::max(end.at(where), reach.region.end());
    }
}

// Atomics keep their order, so that sums are rounded as always. Scratch does its harm by coming last.
bool DeferredEffects::Reaches::conflict_with(const Reaches& later, bool to_pass) const {
    const auto meet = [&](size_t where) {
        return begin[where] < later.end[where] && later.begin[where] < end[where];
    };
    if (!meet(0) && !meet(1)) return false;
    using enum isa::Access::Kind;
    for (const Reach& one : all) {
        for (const Reach& two : later.all) {
            const bool one_writes = one.kind == Write || one.kind == Atomic;
            const bool is_kept =
                (one.kind == Atomic && two.kind == Atomic) || (one_writes && two.is_hidden_scratch);
            if ((one_writes || two.kind == Write || two.kind == Atomic) && !(to_pass && is_kept) &&
                one.region.common_byte(two.region))
                return true;
        }
    }
    return false;
}

// No lowering writes it, since what it holds afterwards means nothing.
void DeferredEffects::Reaches::spoil_hidden_scratch() const {
    for (const Reach& reach : all) {
        if (!reach.is_hidden_scratch) continue;
        reach.region.for_each_run([](uint64_t address, uint64_t bytes) {
            fill_with_junk({reinterpret_cast<std::byte*>(address), bytes});
        });
    }
}

bool DeferredEffects::Effect::precedes(ActorId later, isa::Pipe pipe, const Clock& later_start) const {
    return (actor == later && instruction.pipe == pipe) || later_start.covers(actor, instruction.pipe, epoch);
}

void DeferredEffects::ScalarWrite::swap() {
    std::ranges::swap_ranges(
        other_bytes,
        std::span(reinterpret_cast<std::byte*>(reaches.all.front().region.begin()), other_bytes.size()));
}

bool DeferredEffects::is_passed(const Effect& effect, const Step& step, const Reaches& reaches) {
    const isa::Pipe pipe = effect.instruction.pipe;
    if (!effect.reaches.conflict_with(reaches, true) || step.start.covers(effect.actor, pipe, effect.epoch))
        return false;
    const bool one_core = effect.actor == step.core.actor;
    return policy_.lets_pass(
        effect.instruction.site, step,
        one_core && pipe == step.instruction.pipe ? Licence::AgainstTheRule : Licence::Unordered,
        one_core && effect.order > step.order);
}

std::vector<DeferredEffects::ScalarWrite*> DeferredEffects::scalar_writes_passed(const Step& step,
                                                                                 const Reaches& reaches) {
    std::vector<ScalarWrite*> passed;
    if (step.instruction.pipe == isa::Pipe::S || !step.instruction.execute) return passed;
    for (ScalarWrite& write : scalar_writes_) {
        if (step.start.of(write.actor)[kFencedScalar] < write.epoch &&
            write.reaches.conflict_with(reaches, true) &&
            policy_.lets_pass(write.site, step, Licence::AgainstTheRule, false))
            passed.push_back(&write);
    }
    return passed;
}

void DeferredEffects::keep_scalar_write(const Step& step, const Reaches& reaches) {
    if (step.instruction.pipe != isa::Pipe::S || reaches.all.size() != 1) return;
    const auto& [region, kind, is_scratch] = reaches.all.front();
    if (kind != isa::Access::Kind::Write || region.space() == isa::Space::Gm ||
        !region.dimensions().empty() || !policy_.defers(step))
        return;
    const auto* bytes = reinterpret_cast<const std::byte*>(region.begin());
    scalar_writes_.push_back(
        {reaches, step.core.actor, step.epoch, step.instruction.site, {bytes, bytes + region.bytes()}});
    if (scalar_writes_.size() > kMostScalarWrites) scalar_writes_.pop_front();
}

void DeferredEffects::take(const Step& step, bool is_urgent) {
    const isa::Instruction& instruction = step.instruction;
    if (instruction.accesses.empty() && !instruction.execute) return;
    // It reads what earlier instructions have left in a register.
    if (instruction.accesses.empty() && is_urgent) settle(step.core.actor);
    const Reaches reaches(step.core, {instruction.accesses.data(), instruction.accesses.size()});
    const std::vector<ScalarWrite*> unseen = scalar_writes_passed(step, reaches);
    std::vector<bool> passed(effects_.size());
    bool passes = !unseen.empty();
    for (size_t i = 0; i < effects_.size(); ++i) passes |= passed[i] = is_passed(*effects_[i], step, reaches);

    const auto is_ordered = [&](const auto& effect) {
        return effect->precedes(step.core.actor, instruction.pipe, step.start);
    };
    const auto races = [&](const auto& effect) {
        return !is_ordered(effect) && effect->reaches.conflict_with(reaches);
    };
    if (!passes && !is_urgent) {
        const bool is_chosen = policy_.defers(step), is_tangled = std::ranges::any_of(effects_, races);
        if (!is_chosen && !is_tangled && std::ranges::none_of(std::views::reverse(effects_), is_ordered))
            return run(instruction, step.core.memory);
        effects_.emplace_back(new Effect{reaches, step.core.actor, step.epoch, step.order, serials_++,
                                         step.start, step.core.memory, instruction, is_chosen, is_tangled});
        if (effects_.size() > policy_.most_deferred() * cores_) run_oldest();
        return;
    }
    // What shares no byte with an urgent step may still come later, since nothing could tell.
    std::vector<bool> marks(effects_.size());
    for (size_t i = 0; i < effects_.size(); ++i) {
        const Effect& effect = *effects_[i];
        const bool is_behind_passed = effect.actor == step.core.actor &&
                                      effect.instruction.pipe == instruction.pipe &&
                                      !step.start.covers(effect.actor, instruction.pipe, effect.epoch);
        const bool conflicts = !passed[i] && effect.reaches.conflict_with(reaches);
        marks[i] =
            passes ? !passed[i] && is_ordered(effects_[i]) && (conflicts || !is_behind_passed) : conflicts;
    }
    run_marked(std::move(marks));
    keep_scalar_write(step, reaches);
    for (ScalarWrite* write : std::views::reverse(unseen)) write->swap();
    run(instruction, step.core.memory);
    for (ScalarWrite* write : unseen) write->swap();
}

void DeferredEffects::settle(const CoreView& core, std::span<const isa::Access> accesses) {
    const Reaches reaches(core, accesses);
    std::vector<bool> marks(effects_.size());
    for (size_t i = 0; i < marks.size(); ++i) marks[i] = effects_[i]->reaches.conflict_with(reaches);
    run_marked(std::move(marks));
}

void DeferredEffects::settle(ActorId actor, std::optional<isa::Pipe> pipe) {
    std::vector<bool> marks(effects_.size());
    for (size_t i = 0; i < marks.size(); ++i)
        marks[i] = effects_[i]->actor == actor && (!pipe || effects_[i]->instruction.pipe == pipe);
    run_marked(std::move(marks));
}

void DeferredEffects::settle_all() {
    while (!effects_.empty()) run_oldest();
}

void DeferredEffects::run_marked(std::vector<bool> marks) {
    // The last marked effect of a pipe knows of all that the others there know of.
    std::vector<const Effect*> last_of_pipes, tangled;
    for (size_t i = effects_.size(); i-- > 0;) {
        const Effect& effect = *effects_[i];
        const auto precedes = [&](const Effect* later) {
            return effect.precedes(later->actor, later->instruction.pipe, later->start);
        };
        const auto conflicts = [&](const Effect* later) {
            return effect.reaches.conflict_with(later->reaches);
        };
        const auto shares_pipe = [&](const Effect* later) {
            return later->actor == effect.actor && later->instruction.pipe == effect.instruction.pipe;
        };
        marks[i] = marks[i] || std::ranges::any_of(last_of_pipes, precedes) ||
                   std::ranges::any_of(tangled, conflicts);
        if (!marks[i]) continue;
        if (std::ranges::none_of(last_of_pipes, shares_pipe)) last_of_pipes.push_back(&effect);
        if (effect.is_tangled) tangled.push_back(&effect);
    }
    if (last_of_pipes.empty()) return;
    for (size_t i = 0; i < effects_.size(); ++i) {
        if (!marks[i]) continue;
        run(*effects_[i]);
        effects_[i].reset();
    }
    std::erase(effects_, nullptr);
}

void DeferredEffects::run_oldest() {
    run(*effects_.front());
    effects_.pop_front();
}

void DeferredEffects::run(const Effect& effect) {
    run(effect.instruction, effect.memory);
    if (effect.is_chosen) effect.reaches.spoil_hidden_scratch();
}

void DeferredEffects::run(const isa::Instruction& instruction, const isa::Memory& memory) try {
    if (instruction.execute) DataPath::execute(instruction, memory);
} catch (const isa::Unsupported& unsupported) {
    run_.stop(StopCause::Unsupported, unsupported.what(), instruction.site);
}

void DeferredEffects::retire(std::unique_ptr<Mapping> memories) {
    std::erase_if(scalar_writes_, [&](const ScalarWrite& write) {
        return write.reaches.begin[0] - memories->address() < memories->size();
    });
    retired_.emplace_back(serials_, std::move(memories));
    const auto is_needed = [&] {
        return !effects_.empty() && effects_.front()->serial < retired_.front().first;
    };
    while (retired_.size() > kMostRetired && is_needed()) run_oldest();
    while (!retired_.empty() && !is_needed()) retired_.pop_front();
}

}  // namespace aicsim::models
