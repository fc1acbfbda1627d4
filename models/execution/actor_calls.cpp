// How an actor turns the kernel's calls into instructions: by their lowerings, or from its cache.
#include <fmt/format.h>

#include "isa/registry.hpp"
#include "isa/vector/mask_use.hpp"
#include "models/execution/actor.hpp"
#include "models/execution/call_tap.hpp"
#include "models/execution/call_watcher.hpp"

namespace aicsim::models {
namespace {

using isa::Lowering;

// Names are string literals, so their addresses make a cheap key.
const Lowering& cached_lowering(const char* name) {
    static std::array<const Lowering*, 509> cache{};
    const Lowering*& slot = cache[reinterpret_cast<uintptr_t>(name) % cache.size()];
    if (slot == nullptr || slot->name != name) slot = &isa::lowering_of(name);
    return *slot;
}

bool exists_on(const Lowering& lowering, isa::Arch arch) {
    return (isa::index_of(lowering.targets) >> isa::index_of(arch) & 1U) != 0;
}

}  // namespace

[[gnu::flatten]] uint64_t Actor::call(const CallKey& key) {
    if (is_experiment_ && !announce(key)) return 0;
    KeptCall* kept = watched_call_ == nullptr ? calls_.find(key, version()) : nullptr;
    return kept != nullptr ? replay(*kept, key) : lower(key);
}

bool Actor::announce(const CallKey& key) {
    if (key.site != 0) issue_additions(key.site);
    if (CallWatcher* watcher = run_.options.watcher) {
        const CallWatcher::Wish wish = watcher->on_call(view(), key.name, key.site);
        watched_call_ = wish == CallWatcher::Wish::Watch ? &key : nullptr;
        if (wish == CallWatcher::Wish::Drop) return false;
    }
    CallTap* tap = run_.options.tap;
    if (tap == nullptr) return true;
    const Lowering& lowering = cached_lowering(key.name);
    tap->on_call(view(), lowering, key.operands);
    return !tap->is_dry || lowering.kind != Lowering::Kind::Instruction;
}

[[gnu::noinline]] uint64_t Actor::lower(const CallKey& key) {
    const auto& [name, operands, site] = key;
    const Lowering& lowering = cached_lowering(name);
    const bool is_instruction = lowering.kind == Lowering::Kind::Instruction;
    if (is_instruction) {
        count(site);
        mark_reached(site, lowering.name);
    }
    if (!exists_on(lowering, view().arch)) {
        throw isa::Unsupported(fmt::format("`{}` is not available on {}", name, isa::name(view().arch)));
    }
    if (is_instruction && watched_call_ == nullptr && (lowering.follows_tensor || key.tensor() < 0) &&
        calls_.is_worth_keeping(key)) {
        recording_ = std::make_unique<KeptCall>();
        use() = {};
    }
    const uint64_t version_before = version();
    isa::Call call(*this, lowering.name, operands, site);
    isa::meet_vector_mask(call);
    lowering.lower(call);
    watched_call_ = nullptr;
    if (std::unique_ptr<KeptCall> kept = std::move(recording_); kept && !use().is_free) {
        if (use().peeks) kept->states_version = version_before;
        kept->change_states = std::move(use().change);
        kept->result = call.result;
        calls_.keep(key, std::move(kept));
    }
    return call.result;
}

uint64_t Actor::replay(KeptCall& call, const CallKey& key) {
    count(key.site);
    if (call.tensor >= 0) call.move_tensor_to(key.operands[call.tensor].tensor->address);
    if (call.change_states) call.change_states();
    for (KeptInstruction& kept : call.instructions) issue_again(kept);
    return call.result;
}

}  // namespace aicsim::models
