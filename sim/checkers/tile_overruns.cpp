#include "sim/checkers/tile_overruns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace aicsim::sim {
namespace {

constexpr size_t kMostTilesListed = 12;

}  // namespace

bool TileOverruns::take(const models::Step& step, const isa::Access& access) {
    const isa::Space space = access.region.space();
    if (space == isa::Space::Gm || !step.core.reaches(space)) return false;
    const uint64_t capacity = context_.target.capacity[isa::index_of(space)];
    // One that lies far outside has a wild address, which is a fault of its own.
    if (uint64_t{access.tile_begin} + access.tile_bytes <= capacity || access.tile_begin > 2 * capacity)
        return false;
    const std::optional<TileTable::Id> tile = context_.tiles_of(step.core).identify(step.instruction, access);
    if (!tile) return false;
    Memory& memory = memories_[{context_.task_of(step.core).code, space}];
    if (memory.count++ == 0) std::tie(memory.core, memory.task) = std::tie(step.core.name, step.core.task);
    if (std::ranges::count(memory.overruns, *tile, &Overrun::tile) == 0)
        memory.overruns.push_back({*tile, step.instruction, step.instruction.pipe, access});
    return true;
}

void TileOverruns::report() {
    for (const auto& entry : memories_) {
        const Overrun& first = entry.second.overruns.front();
        context_.log.add(
            {isa::rule::kOutOfBounds, first.instruction.site, first.access.assigned_at, first.access.operand},
            [&](Finding& finding) { describe(entry.first.second, entry.second, finding); });
    }
}

void TileOverruns::describe(isa::Space space, const Memory& memory, Finding& finding) const {
    const Citations& cite = context_.cite;
    const Overrun& first = memory.overruns.front();
    const uint64_t capacity = context_.target.capacity[isa::index_of(space)];
    finding.count = memory.count;
    finding.task_id = memory.task;
    finding.message =
        fmt::format("{} {} {} past the end of {}, which holds {:#x} bytes on {}",
                    Citations::instruction(first.instruction), first.access.writes() ? "writes" : "reads",
                    cite.operand(first.instruction, first.access.operand, first.access.region), name(space),
                    capacity, name(context_.target.arch));
    for (const Overrun& one : memory.overruns) {
        finding.locations.push_back(
            cite.at(one.instruction, cite.access(one.pipe, one.access.writes(), one.access.region)));
        if (&one == &first && one.access.assigned_at != one.instruction.site)
            finding.locations.push_back(
                cite.at({one.access.assigned_at, "TASSIGN"}, "the address is assigned here"));
    }
    uint64_t total = 0;
    const std::string layout =
        layout_of(context_.tiles.at(context_.system->task(memory.task).code), space, total);
    finding.notes = {
        fmt::format("the tiles take {} bytes in all, of the {} that there are: {}", total, capacity, layout),
        fmt::format("first on {}", memory.core)};
    finding.fix =
        total <= capacity
            ? fmt::format("place the tile lower or make it smaller, so that it ends by {:#x}", capacity)
            : fmt::format("make the tiles smaller by {} bytes, or let some share their bytes",
                          total - capacity);
}

// Bytes that several tiles share count once. Of many tiles the largest are listed.
std::string TileOverruns::layout_of(const TileTable& table, isa::Space space, uint64_t& total) const {
    std::vector<const TileTable::Tile*> tiles;
    for (const TileTable::Tile& tile : table.all()) {
        if (tile.bytes.space() == space) tiles.push_back(&tile);
    }
    const auto place = [](const TileTable::Tile* tile) {
        return std::pair(tile->bytes.begin(), ~tile->bytes.end());
    };
    std::ranges::stable_sort(tiles, {}, place);
    uint64_t end = 0;
    std::vector<const TileTable::Tile*> outermost;
    for (const TileTable::Tile* tile : tiles) {
        if (tile->bytes.end() <= end) continue;
        total += tile->bytes.end() - std::max(end, tile->bytes.begin());
        end = tile->bytes.end();
        outermost.push_back(tile);
    }
    const size_t left_out = outermost.size() - std::min(outermost.size(), kMostTilesListed);
    std::ranges::stable_sort(outermost, std::greater(),
                             [](const TileTable::Tile* tile) { return tile->bytes.bytes(); });
    outermost.resize(outermost.size() - left_out);
    std::ranges::sort(outermost, {}, place);
    std::vector<std::string> entries;
    entries.reserve(outermost.size() + 1);
    for (const TileTable::Tile* tile : outermost) {
        entries.push_back(fmt::format("{} [{:#x}, {:#x})",
                                      context_.cite.operand(tile->first_use, tile->operand, tile->bytes),
                                      tile->bytes.begin(), tile->bytes.end()));
    }
    if (left_out > 0) entries.push_back(fmt::format("and {} smaller", left_out));
    return fmt::format("{}", fmt::join(entries, ", "));
}

}  // namespace aicsim::sim
