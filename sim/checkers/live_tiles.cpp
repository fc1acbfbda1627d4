// live-tile-overwritten: a tile is read after another, which is no view of it, overwrote what it held.
//
// Tiles share bytes on purpose all the time, so it takes evidence that the two are strangers: they overlap at
// one end, or each has a value of its own that is read under its own name.
#include <fmt/core.h>

#include "sim/checkers/checker.hpp"

namespace aicsim::sim {
namespace {

using isa::Access;
using isa::Instruction;
using isa::Region;
using Id = TileTable::Id;

struct Use {
    Id tile;
    Mention instruction;
    isa::Pipe pipe;
    int operand;
    Region bytes;
};

struct Clash {
    Use read, write;
};

struct Contents {
    uint64_t begin = 0, end = 0;  // around all that was written under its name
    bool is_view = false;         // it was read before that
    bool was_read = false;        // since the last write
    bool was_passed_on = false;   // into other bytes, likewise
    std::vector<Use> overwrites;
    std::optional<Clash> pending;  // a finding, once its value proves to have a use of its own
};

bool lies_in(const Region& part, const Region& whole) {
    return whole.begin() <= part.begin() && part.end() <= whole.end();
}

bool is_data(const Access& access) {
    return access.role == Access::Role::Data;
}

class LiveTileChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override { return {.issues = {isa::Opcode::Data}}; }

    void on_issue(const models::CoreView& core, const Instruction& instruction) override {
        OfActor& own = by_actor_[core.actor];
        if (own.tiles == nullptr) own.tiles = &context_.tiles_of(core);
        contents_ = &own.contents;
        tiles_ = own.tiles;
        core_ = &core;
        for (const bool writes : {false, true}) {
            for (const Access& access : instruction.accesses) {
                if (access.writes() != writes || !is_data(access)) continue;
                const std::optional<Id> id = tiles_->identify(instruction, access);
                if (!id) continue;
                if (*id >= contents_->size()) contents_->resize(tiles_->all().size());
                writes ? write(*id, instruction, access) : read(*id, instruction, access);
            }
        }
    }

    void on_core_gone(const models::CoreView& core) override { by_actor_.erase(core.actor); }

private:
    void read(Id id, const Instruction& instruction, const Access& access) {
        Contents& own = (*contents_)[id];
        own.is_view |= own.end == 0;
        if (!own.was_passed_on) own.was_passed_on = passes_on(instruction, (*tiles_)[id].bytes);
        if (own.was_passed_on && own.pending) report(*std::exchange(own.pending, std::nullopt));
        for (const Use& overwrite : own.overwrites) {
            if (overwrite.bytes.overlaps(access.region))
                weigh({{id, instruction, instruction.pipe, access.operand, access.region}, overwrite});
        }
        own.was_read = true;
    }

    static bool passes_on(const Instruction& instruction, const Region& tile) {
        return std::ranges::none_of(instruction.accesses, [&](const Access& access) {
            return access.writes() && is_data(access) && access.region.space() == tile.space() &&
                   access.region.begin() < tile.end() && tile.begin() < access.region.end();
        });
    }

    [[gnu::noinline]] void weigh(const Clash& clash) {
        const Contents& victim = (*contents_)[clash.read.tile];
        Contents& other = (*contents_)[clash.write.tile];
        if (victim.is_view || other.is_view || family_of(clash.read.tile) == family_of(clash.write.tile))
            return;
        const Region& victims = (*tiles_)[clash.read.tile].bytes;
        const Region& others = (*tiles_)[clash.write.tile].bytes;
        if (!lies_in(clash.write.bytes, victims) && !lies_in(clash.read.bytes, others)) return report(clash);
        // A tile is often cleared as a whole and then filled in parts.
        if (victims != others && !victim.was_read) return;
        if (other.was_passed_on) return report(clash);
        other.pending = clash;
    }

    void write(Id id, const Instruction& instruction, const Access& access) {
        Contents& own = (*contents_)[id];
        const Region& bytes = access.region;
        own.begin = own.end == 0 ? bytes.begin() : std::min(own.begin, bytes.begin());
        own.end = std::max(own.end, bytes.end());
        own.was_read = own.was_passed_on = false;
        if (!(*tiles_)[id].neighbours.empty()) write_among_others(id, instruction, access);
    }

    [[gnu::noinline]] void write_among_others(Id id, const Instruction& instruction, const Access& access) {
        const Region& bytes = access.region;
        const auto is_replaced = [&](const Use& overwrite) { return overwrite.bytes.overlaps(bytes); };
        bool is_in_place = false;
        for (const Access& source : instruction.accesses) {
            if (source.writes() || !source.region.overlaps(bytes)) continue;
            is_in_place = true;
            if (const auto from = tiles_->identify(instruction, source)) join(id, *from);
        }
        Contents& own = (*contents_)[id];
        // All that it held was meant for the other tile.
        if (own.pending && !is_in_place) join(id, std::exchange(own.pending, std::nullopt)->read.tile);
        std::erase_if(own.overwrites, is_replaced);
        for (const Id neighbour : (*tiles_)[id].neighbours) {
            if (neighbour >= contents_->size()) break;
            Contents& other = (*contents_)[neighbour];
            if (other.is_view || other.end <= bytes.begin() || bytes.end() <= other.begin) continue;
            std::erase_if(other.overwrites, is_replaced);
            if (other.overwrites.size() < kMostOverwrites)
                other.overwrites.push_back({id, instruction, instruction.pipe, access.operand, bytes});
        }
    }

    // A family is the names that one value goes by.
    Id family_of(Id id) {
        std::vector<Id>& elders = elders_[tiles_];
        while (id < elders.size() && elders[id] != id) id = elders[id] = elders[elders[id]];
        return id;
    }

    void join(Id a, Id b) {
        std::vector<Id>& elders = elders_[tiles_];
        while (elders.size() <= std::max(a, b)) elders.push_back(static_cast<Id>(elders.size()));
        const Id elder = family_of(b);
        elders[family_of(a)] = elder;
    }

    [[gnu::cold]] void report(const Clash& clash) {
        const auto& [read, write] = clash;
        const TileTable::Tile& victim = (*tiles_)[read.tile];
        const TileTable::Tile& other = (*tiles_)[write.tile];
        context_.log.add(
            {isa::rule::kLiveTileOverwritten, victim.assigned_at, other.assigned_at}, [&](Finding& finding) {
                const Citations& cite = context_.cite;
                const std::string held =
                    cite.operand(clash.read.instruction, clash.read.operand, clash.read.bytes);
                const std::string taker =
                    cite.operand(clash.write.instruction, clash.write.operand, clash.write.bytes);
                finding.severity = Severity::Warning;
                finding.message = fmt::format("{} reads {} after {} has overwritten what it held",
                                              Citations::instruction(clash.read.instruction), held, taker);
                finding.locations = {
                    cite.at(clash.read.instruction, cite.access(clash.read.pipe, false, clash.read.bytes)),
                    cite.at(clash.write.instruction, cite.access(clash.write.pipe, true, clash.write.bytes)),
                    cite.at({other.assigned_at, "TASSIGN"},
                            fmt::format("{} takes {}", taker, cite.bytes(other.bytes)))};
                finding.notes = {
                    fmt::format("{} takes {}; first on {}", held, cite.bytes(victim.bytes), core_->name)};
                finding.fix = fmt::format(
                    "give {} an address of its own; if it is meant as a view, make it with TSUBVIEW or "
                    "TRESHAPE",
                    taker);
            });
    }

    static constexpr size_t kMostOverwrites = 4;

    struct OfActor {
        TileTable* tiles = nullptr;
        std::vector<Contents> contents;
    };

    PerActor<OfActor> by_actor_;
    std::map<const TileTable*, std::vector<Id>> elders_;
    // Of the current instruction.
    TileTable* tiles_ = nullptr;
    std::vector<Contents>* contents_ = nullptr;
    const models::CoreView* core_ = nullptr;
};

const CheckerRegistration<LiveTileChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
