// fifo-protocol: data that a TPipe carries is lost, because the pops leave out bytes that were pushed, or
// because a popped tile is moved on before it is used.
#include <fmt/core.h>

#include <deque>

#include "sim/checkers/checker.hpp"

namespace aicsim::sim {
namespace {

using isa::FifoTileNotice;
using isa::Region;
using isa::rule::kFifoProtocol;
using models::CoreView;

struct Share {
    Mention call;
    Region bytes;
    bool is_split;
};

// What each core of a block has moved through one direction of a pipe, and the others have yet to match.
struct Channel {
    std::array<std::deque<Share>, 3> shares;  // of the cube core, then of the vector cores
    bool is_by_hand = false;                  // then pushes and pops need not pair up
};

// A popped tile that nothing has read yet.
struct Unread {
    Mention pop;
    Region tile;
    std::optional<Share> rebound_by;  // and where that put the tile
    bool is_successor_read = false;
};

class FifoContentsChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override { return {.issues = {isa::Opcode::Data}}; }

    void on_notice(const CoreView& core, isa::SiteId site, std::string_view mnemonic,
                   const isa::Notice& notice) override {
        const auto* tile = dynamic_cast<const FifoTileNotice*>(&notice);
        if (tile == nullptr) return;
        if (!tile->produces) note_pop(core, {site, mnemonic}, *tile);
        match_shares(core, {site, mnemonic}, *tile);
    }

    void on_issue(const CoreView& core, const isa::Instruction& instruction) override {
        if (unread_.empty()) return;
        const auto found = unread_.find(core.actor);
        if (found == unread_.end()) return;
        for (const isa::Access& access : instruction.accesses) {
            if (access.writes()) continue;
            std::erase_if(found->second, [&](const Unread& one) { return one.tile.overlaps(access.region); });
            for (Unread& one : found->second)
                one.is_successor_read |= one.rebound_by && one.rebound_by->bytes.overlaps(access.region);
        }
        if (found->second.empty()) unread_.erase(found);
    }

    void on_core_end(const CoreView& core, const models::Clock& /*at_return*/) override {
        if (auto left = unread_.extract(core.actor)) {
            for (const Unread& one : left.mapped()) give_up(one);
        }
    }

    void on_core_gone(const CoreView& core) override { channels_.erase(core.block_actors.first); }

private:
    void note_pop(const CoreView& core, const Mention& pop, const FifoTileNotice& notice) {
        std::vector<Unread>& unread = unread_[core.actor];
        for (Unread& one : unread) {
            if (one.tile == notice.tile_before && !one.rebound_by) one.rebound_by = {pop, notice.tile_now};
        }
        std::erase_if(unread, [&](Unread& one) {
            if (!one.tile.overlaps(notice.tile_now)) return false;
            give_up(one);
            return true;
        });
        if (!notice.tile_now.empty()) unread.push_back({pop, notice.tile_now});
    }

    // A core that reads none of its tiles pops only to keep count.
    void give_up(const Unread& lost) {
        if (!lost.rebound_by || !lost.is_successor_read) return;
        const Mention& again = lost.rebound_by->call;
        context_.log.add({kFifoProtocol, again.site, lost.pop.site, 6}, [&](Finding& finding) {
            // A loop may skip tiles on purpose.
            if (again.site == lost.pop.site) finding.severity = Severity::Warning;
            finding.message = context_.cite.with_operands(
                again,
                "`TPOP` moves $1 on to the next tile before the last one was read, so that one is lost");
            finding.locations = {context_.cite.at(again, "gives the tile a new address")};
            if (again.site != lost.pop.site)
                finding.locations.push_back(context_.cite.at(
                    lost.pop, fmt::format("nothing reads {}", context_.cite.bytes(lost.tile))));
            finding.fix = "pop into a tile object of its own for each tile that is in use at once";
        });
    }

    void match_shares(const CoreView& core, const Mention& call, const FifoTileNotice& notice) {
        const bool is_cube = core.kind == isa::CoreKind::Cube;
        const bool from_cube = notice.produces == is_cube;
        Channel& channel = channels_[core.block_actors.first][{notice.ready_flag, from_cube}];
        channel.is_by_hand |= notice.end->by_hand || !notice.end->waits || !notice.end->signals;
        if (channel.is_by_hand) return;
        auto& own = channel.shares.at(is_cube ? 0 : 1 + core.subblock);
        if (own.size() == kMostUnmatched) channel.is_by_hand = true;
        own.push_back({call, notice.in_slot, notice.is_split});
        if (std::ranges::any_of(channel.shares, &std::deque<Share>::empty)) return;
        const auto& [cube, first, second] = channel.shares;
        compare(cube.front(), first.front(), second.front(), from_cube);
        for (auto& shares : channel.shares) shares.pop_front();
    }

    void compare(const Share& cube, const Share& first, const Share& second, bool from_cube) {
        if (cube.bytes.empty()) return;
        if (first.is_split && second.is_split && first.bytes.overlaps(second.bytes) &&
            !holds(cube.bytes, first.bytes, second.bytes)) {
            report_overlap(cube, first, second, from_cube);
        } else if (from_cube ? !holds(cube.bytes, first.bytes, second.bytes)
                             : !holds(first.bytes, cube.bytes, {}) || !holds(second.bytes, cube.bytes, {})) {
            report_left_out(from_cube ? cube : first, from_cube ? first : cube,
                            from_cube ? cube.bytes.bytes() : bytes_of(first, second),
                            from_cube ? bytes_of(first, second) : cube.bytes.bytes());
        }
    }

    static uint64_t bytes_of(const Share& first, const Share& second) {
        return first.bytes.bytes() + (first.bytes.overlaps(second.bytes) ? 0 : second.bytes.bytes());
    }

    // Whether each byte of `wanted` is in one of the others.
    static bool holds(const Region& wanted, const Region& a, const Region& b) {
        std::vector<std::pair<uint64_t, uint64_t>> runs;
        for (const Region& one : {a, b})
            one.for_each_run(
                [&](uint64_t address, uint64_t bytes) { runs.emplace_back(address, address + bytes); });
        std::ranges::sort(runs);
        auto next = runs.begin();
        uint64_t covered = 0;
        bool is_held = true;
        wanted.for_each_run([&](uint64_t address, uint64_t bytes) {
            covered = std::max(covered, address);
            for (; next != runs.end() && next->first <= covered; ++next)
                covered = std::max(covered, next->second);
            is_held &= covered >= address + bytes;
        });
        return is_held;
    }

    void report_overlap(const Share& cube, const Share& first, const Share& second, bool from_cube) {
        context_.log.add({kFifoProtocol, first.call.site, cube.call.site, 7}, [&](Finding& finding) {
            const Citations& cite = context_.cite;
            finding.message =
                fmt::format("both vector cores {} the same part of the slot, so the rest is never {}",
                            from_cube ? "pop" : "push to", from_cube ? "read" : "written");
            finding.locations = {
                cite.at(first.call, fmt::format("the first takes {}", cite.bytes(first.bytes))),
                cite.at(cube.call, fmt::format("the cube core takes {}", cite.bytes(cube.bytes)))};
            finding.notes = {
                fmt::format("the second takes {}", cite.bytes(second.bytes)),
                "a split goes by the sub-block register, which simpler leaves at 0 on both cores of a2a3"};
            finding.depends_on_data = true;
            finding.fix =
                "pass the core's lane, such as get_sub_block_id(args), or give it its half with "
                "setEntryOffset";
        });
    }

    void report_left_out(const Share& push, const Share& pop, uint64_t pushed, uint64_t popped) {
        context_.log.add({kFifoProtocol, pop.call.site, push.call.site, 8}, [&](Finding& finding) {
            const Citations& cite = context_.cite;
            finding.severity = Severity::Warning;
            finding.message = fmt::format(
                "the pops leave out bytes that were pushed: the slot is given {}, and {} are taken", pushed,
                popped);
            finding.locations = {cite.at(pop.call, "reads " + cite.bytes(pop.bytes)),
                                 cite.at(push.call, "writes " + cite.bytes(push.bytes))};
            finding.notes = {"each end lays the slot out for its own tile's valid shape"};
            finding.fix = "give both ends one valid shape and one split, and narrow the tile after the pop";
        });
    }

    // On a5 a pipe may leave out the second vector core.
    static constexpr size_t kMostUnmatched = 1024;

    // By the block's first actor, and then by the flag and whether the cube core produces.
    std::map<isa::ActorId, std::map<std::pair<int, bool>, Channel>> channels_;
    std::map<isa::ActorId, std::vector<Unread>> unread_;
};

const CheckerRegistration<FifoContentsChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
