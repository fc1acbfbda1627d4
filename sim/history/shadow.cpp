#include "sim/history/shadow.hpp"

namespace aicsim::sim {
namespace {

// A core's own entry is near the end; older ones belong to blocks that have ended.
constexpr size_t kEntriesSearched = 512;
constexpr ptrdiff_t kRecentEntries = 96;
constexpr size_t kFewestSlots = 16;

uint64_t hash_of(const isa::Region& region, bool written) {
    constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
    uint64_t hash = region.begin() + (region.run_bytes() * 2 + (written ? 1 : 0)) * kOdd;
    for (const auto& [count, stride] : region.dimensions()) hash = (hash + count) * kOdd + stride;
    return hash * kOdd >> 32U;
}

}  // namespace

void Shadow::Cell::remember(const PastAccess& access) {
    is_all_atomic &= access.kind == isa::Access::Kind::Atomic;
    is_one_cores = is_one_cores && (accesses.empty() || accesses.back().actor == access.actor);
    pipes |= 1U << isa::index_of(access.pipe);
    const size_t oldest = accesses.size() - std::min(accesses.size(), kEntriesSearched);
    bool is_new_sort = true;
    for (size_t i = accesses.size(); i-- > oldest;) {
        const PastAccess& past = accesses[i];
        if (past.instruction.site != access.instruction.site || past.pipe != access.pipe ||
            past.role != access.role)
            continue;
        is_new_sort = is_new_sort && past.kind != access.kind;
        if (past.actor != access.actor) continue;
        most_sorts += is_new_sort ? 1 : 0;
        for (; is_one_cores && i + 1 < accesses.size(); ++i) accesses[i] = accesses[i + 1];
        accesses[i] = access;
        accesses[i].is_repeat = true;
        return;
    }
    most_sorts += is_new_sort ? 1 : 0;
    accesses.push_back(access);
}

[[gnu::noinline]] void Shadow::Cell::drop_superseded(const PastAccess& access,
                                                     const models::Clock& at_start) {
    if (accesses.empty() || accesses.back().actor == access.actor) return;
    const auto end = accesses.rbegin() + std::min(std::ssize(accesses), kRecentEntries);
    const auto found = std::find_if(accesses.rbegin(), end, [&](const PastAccess& past) {
        return past.is_sort_of(access) && at_start.has_ended(past.actor);
    });
    if (found != end) accesses.erase(std::next(found).base());
}

Shadow::Slot& Shadow::slot_for(uint64_t hash, const isa::Region& region, bool written) {
    for (size_t at = hash;; ++at) {
        Slot& slot = by_hash_[at & (by_hash_.size() - 1)];
        if (slot.cell == nullptr ||
            (slot.hash == hash && slot.cell->written == written && slot.cell->region == region))
            return slot;
    }
}

Shadow::Cell* Shadow::find(const isa::Region& region, bool written) {
    return by_hash_.empty() ? nullptr : slot_for(hash_of(region, written), region, written).cell;
}

Shadow::Cell& Shadow::cell(const isa::Region& region, bool written) {
    Cell* known = find(region, written);
    return known != nullptr ? *known : add(region, written);
}

[[gnu::noinline]] Shadow::Cell& Shadow::add(const isa::Region& region, bool written) {
    const uint64_t hash = hash_of(region, written);
    if (2 * cells_.size() >= by_hash_.size()) {
        for (const Slot& slot :
             std::exchange(by_hash_, std::vector<Slot>(std::max(kFewestSlots, 2 * by_hash_.size())))) {
            if (slot.cell != nullptr) slot_for(slot.hash, slot.cell->region, slot.cell->written) = slot;
        }
    }
    Cell& added = *cells_.emplace_back(std::make_unique<Cell>(Cell{{region, written}}));
    for (Cell* other : conflicts_of(region, written)) {
        added.conflicts.push_back(other);
        other->conflicts.push_back(&added);
    }
    if (written) added.conflicts.push_back(&added);
    slot_for(hash, region, written) = {hash, &added};
    index_.insert(region, written, cells_.size() - 1);
    return added;
}

const std::vector<Shadow::Cell*>& Shadow::conflicts_of(const isa::Region& region, bool written) {
    conflicts_.clear();
    std::vector<size_t>& candidates = index_.candidates(region, written);
    if (candidates.empty()) return conflicts_;
    std::erase_if(candidates, [&](size_t id) { return !cells_[id]->region.common_byte(region); });
    // The index's own order depends on where the host put a buffer.
    std::ranges::sort(candidates, {}, [&](size_t id) {
        return std::tuple(!cells_[id]->written, cells_[id]->region.begin(), id);
    });
    for (const size_t id : candidates) conflicts_.push_back(cells_[id].get());
    return conflicts_;
}

}  // namespace aicsim::sim
