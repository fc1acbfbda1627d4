#include "sim/checkers/fifo_ledger.hpp"

namespace aicsim::sim {
namespace {

using FifoStep = isa::FifoNotice::Step;

size_t place_in_block(const isa::CoreInfo& core) {
    return core.kind == isa::CoreKind::Cube ? 0 : 1 + static_cast<size_t>(core.subblock);
}

void count_tile(FifoParty& party, const Mention& call) {
    const isa::CoreInfo& core = *party.core;
    if (core.kind == isa::CoreKind::Vector) {
        ++party.tiles.at(static_cast<size_t>(core.subblock));
    } else {
        ++party.tiles[0];
        if (!core.target().has_intra_block_flags || party.end.last_split != pto::TILE_NO_SPLIT)
            ++party.tiles[1];
    }
    party.last_transfer = call;
    const FifoParty::Ring ring{party.shape.slots, party.shape.slot_bytes, party.declaration()};
    if (party.rings.empty() || !party.rings.back().matches(ring)) party.rings.push_back(ring);
}

}  // namespace

void FifoLedger::add_core(const models::CoreView& core) {
    cores_.at(place_in_block(core)) = &core;
}

const FifoParty& FifoLedger::record(const models::CoreView& core, const Mention& call,
                                    const isa::FifoNotice& notice) {
    const bool from_cube = notice.produces == (core.kind == isa::CoreKind::Cube);
    FifoParty& party = channels_[{notice.ready_flag, from_cube}].at(place_in_block(core));
    party.core = &core;
    party.end = *notice.end;
    party.shape = *notice.end->shape;
    party.closed = notice.step == FifoStep::Close || (party.closed && notice.step != FifoStep::Open);
    switch (notice.step) {
        case FifoStep::SendReady:
        case FifoStep::AwaitReady:
            count_tile(party, call);
            break;
        case FifoStep::SendCredit:
            ++party.credits;
            break;
        case FifoStep::Hold:
            if (party.held++ == 0) party.oldest_held = party.end.tileIndex;
            party.last_hold = call;
            break;
        case FifoStep::Free:
            if (party.held > 0) --party.held;
            ++party.oldest_held;
            break;
        case FifoStep::IdleFree:
            party.idle_free = call;
            break;
        default:
            break;
    }
    return party;
}

std::vector<FifoLink> FifoLedger::links() {
    std::vector<FifoLink> links;
    if (std::ranges::find(cores_, nullptr) != cores_.end()) return links;
    for (auto& [key, parties] : channels_) {
        const auto [ready_flag, from_cube] = key;
        for (size_t place = 0; place < kCores; ++place) parties.at(place).core = cores_.at(place);
        for (size_t lane = 0; lane < 2; ++lane) {
            links.push_back({ready_flag, lane, parties.at(from_cube ? 0 : 1 + lane),
                             parties.at(from_cube ? 1 + lane : 0)});
        }
    }
    return links;
}

}  // namespace aicsim::sim
