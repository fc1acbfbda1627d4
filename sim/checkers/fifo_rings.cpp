#include "sim/checkers/fifo_rings.hpp"

#include <fmt/core.h>

namespace aicsim::sim {

void FifoRings::add(const models::CoreView& core, isa::SiteId declared_at,
                    const isa::FifoRingNotice& notice) {
    if (core.blocks == 1) return;
    std::vector<Ring>& rings = rings_[core.actor];
    std::erase_if(rings, [&](const Ring& ring) { return ring.declared_at == declared_at; });
    rings.push_back({notice.bytes, notice.runs_both_ways, declared_at, core.task, core.block});
}

const FifoRings::Ring* FifoRings::find(isa::ActorId actor, uint64_t address) const {
    const auto rings = rings_.find(actor);
    if (rings == rings_.end()) return nullptr;
    const auto found = std::ranges::find_if(
        rings->second, [&](const Ring& ring) { return address - ring.bytes.begin() < ring.bytes.bytes(); });
    return found != rings->second.end() ? &*found : nullptr;
}

bool FifoRings::explain_race(isa::ActorId first, isa::ActorId second, uint64_t address, const Citations& cite,
                             FindingLog& log) const {
    const Ring* low = find(first, address);
    const Ring* high = find(second, address);
    if (low == nullptr || high == nullptr || low->task != high->task || low->block == high->block)
        return false;
    if (std::pair(low->bytes.begin(), low->block) > std::pair(high->bytes.begin(), high->block))
        std::swap(low, high);
    log.add({isa::rule::kFifoProtocol, low->declared_at, 0, 5}, [&](Finding& finding) {
        finding.message = fmt::format(
            "the rings of blocks {} and {} overlap: each needs {} bytes, but they lie {} apart", low->block,
            high->block, low->bytes.bytes(), high->bytes.begin() - low->bytes.begin());
        finding.locations = {cite.at({low->declared_at, "TPipe"},
                                     fmt::format("block {} takes {}", low->block, cite.bytes(low->bytes)))};
        finding.notes = {fmt::format("block {} takes {}", high->block, cite.bytes(high->bytes))};
        if (low->runs_both_ways)
            finding.notes.emplace_back(
                "a DIR_BOTH pipe has a ring of SlotNum * SlotSize bytes for each direction");
        finding.fix = fmt::format("give each block {} bytes of the workspace", low->bytes.bytes());
        finding.depends_on_data = true;
    });
    return true;
}

}  // namespace aicsim::sim
