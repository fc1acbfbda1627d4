#include "models/execution/call_cache.hpp"

#include "models/prefetch.hpp"

namespace aicsim::models {
namespace {

constexpr int kSlotBits = 10;
// Of a kept call, up to its instruction's first accesses.
constexpr size_t kHotBytes = 640;
// Most kernels end before a cache would have paid for itself.
constexpr uint64_t kCallsBeforeCaching = 64;

}  // namespace

void KeptCall::move_tensor_to(uint64_t address) {
    const uint64_t shift = address - std::exchange(tensor_address, address);
    for (KeptInstruction& kept : instructions) {
        kept.instruction.gm_shift += shift;
        for (isa::Access& access : kept.instruction.accesses) {
            if (access.region.space() == isa::Space::Gm) access.region.shift(shift);
        }
    }
}

bool KeptCall::can_hold(const isa::Instruction& instruction) {
    const bool computes_on_scalar =
        instruction.pipe == isa::Pipe::S && (instruction.execute || !instruction.accesses.empty());
    return !computes_on_scalar && !instruction.add_indexed_accesses && !instruction.ready;
}

// A call has two places, so that a pair which collides does not take turns for ever.
CallCache::Slot& CallCache::slot_for(uint64_t hash) {
    const size_t index = hash >> (64 - kSlotBits);
    Slot& first = slots_[index];
    if (first.hash == hash) return first;
    Slot& second = slots_[index ^ 1U];
    return second.hash == hash || second.sights < first.sights ? second : first;
}

KeptCall* CallCache::find(const CallKey& key, uint64_t states_version) {
    KeptCall* call = last_ != nullptr ? last_->next : nullptr;
    if (call == nullptr || !key.matches(call->key)) call = look_up(key);
    if (call == nullptr || call->states_version.value_or(states_version) != states_version) return nullptr;
    if (prefetches_) prefetch(call->next, kHotBytes);
    return last_ = call;
}

[[gnu::noinline, gnu::flatten]] KeptCall* CallCache::look_up(const CallKey& key) {
    if (slots_.empty()) return nullptr;
    const Slot& slot = slot_for(key.hash());
    if (!slot.call || !key.matches(slot.call->key)) return nullptr;
    if (last_ != nullptr) last_->next = slot.call.get();
    return slot.call.get();
}

bool CallCache::is_worth_keeping(const CallKey& key) {
    if (++calls_ <= kCallsBeforeCaching || !key.is_complete()) return false;
    slots_.resize(size_t{1} << kSlotBits);
    const uint64_t hash = key.hash();
    Slot& slot = slot_for(hash);
    if (slot.hash != hash) slot = {hash, 0, std::move(slot.call)};
    return ++slot.sights == 2;
}

void CallCache::keep(const CallKey& key, std::unique_ptr<KeptCall> call) {
    call->key = key.words();
    call->tensor = key.tensor();
    if (call->tensor >= 0) call->tensor_address = key.operands[call->tensor].tensor->address;
    std::unique_ptr<KeptCall>& place = slot_for(key.hash()).call;
    if (place) {
        *place = std::move(*call);
    } else {
        place = std::move(call);
    }
}

}  // namespace aicsim::models
