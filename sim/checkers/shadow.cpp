#include "sim/checkers/shadow.hpp"

#include <bit>

namespace aicsim::sim {
namespace {

// A core's own entry is near the end; older ones belong to blocks that have ended.
constexpr size_t kEntriesSearched = 512;

uint64_t hash_of(const isa::Region& region, bool written) {
    constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
    uint64_t hash = region.begin() + (region.run_bytes() * 2 + (written ? 1 : 0)) * kOdd;
    for (const auto& [count, stride] : region.dimensions()) hash = (hash + count) * kOdd + stride;
    return hash;
}

int extent_class(const isa::Region& region) {
    return std::min(63, isa::round_up(static_cast<int>(std::bit_width(region.end() - region.begin())), 2));
}

}  // namespace

void Shadow::Cell::remember(const PastAccess& access) {
    const size_t oldest = accesses.size() - std::min(accesses.size(), kEntriesSearched);
    for (size_t i = accesses.size(); i-- > oldest;) {
        PastAccess& past = accesses[i];
        if (past.instruction.site == access.instruction.site && past.core == access.core &&
            past.pipe == access.pipe && past.role == access.role) {
            past = access;
            return;
        }
    }
    accesses.push_back(access);
}

Shadow::Cell& Shadow::cell(const isa::Region& region, bool written) {
    const uint64_t hash = hash_of(region, written);
    for (auto known = by_hash_.find(hash); known != by_hash_.end() && known->first == hash; ++known) {
        if (known->second->written == written && known->second->region == region) return *known->second;
    }
    Cell& added = cells_.emplace_back(Cell{region, written});
    for (Cell* other : conflicts_of(region, written)) {
        added.conflicts.push_back(other);
        other->conflicts.push_back(&added);
    }
    if (written) added.conflicts.push_back(&added);
    by_hash_.emplace(hash, &added);
    auto& similar = (written ? written_ : read_)[extent_class(region)];
    similar.emplace_hint(similar.end(), region.begin(), &added);
    return added;
}

std::vector<Shadow::Cell*> Shadow::conflicts_of(const isa::Region& region, bool written) const {
    std::vector<Cell*> found;
    search(written_, region, found);
    if (written) search(read_, region, found);
    return found;
}

void Shadow::search(const Index& index, const isa::Region& region, std::vector<Cell*>& found) {
    const uint64_t end = region.end();
    for (const auto& [size_class, cells] : index) {
        const uint64_t reach = std::min(region.begin(), uint64_t{1} << size_class);
        for (auto next = cells.lower_bound(region.begin() - reach); next != cells.end() && next->first < end;
             ++next) {
            if (next->second->region.common_byte(region)) found.push_back(next->second);
        }
    }
}

}  // namespace aicsim::sim
