#include "sim/checkers/tile_table.hpp"

namespace aicsim::sim {
namespace {

constexpr size_t kMostAddressesOfOneSite = 8;
// Each new tile is compared with all the others.
constexpr size_t kMostTiles = 8192;

}  // namespace

std::optional<TileTable::Id> TileTable::add(const isa::Instruction& instruction, const isa::Access& access) {
    const isa::SiteId site = access.assigned_at;
    if (by_site_.empty()) first_site_ = site;
    if (site < first_site_) by_site_.insert(by_site_.begin(), std::exchange(first_site_, site) - site, {});
    if (site - first_site_ >= by_site_.size()) by_site_.resize(site - first_site_ + 1);
    auto& known = by_site_[site - first_site_];
    if (known.size() == kMostAddressesOfOneSite || tiles_.size() == kMostTiles) return std::nullopt;
    const auto id = static_cast<Id>(tiles_.size());
    known.emplace_back(access.tile_begin, id);
    Tile tile{{access.region.space(), access.tile_begin, access.tile_bytes},
              access.assigned_at,
              instruction,
              access.operand};
    for (Id other = 0; other < id; ++other) {
        const isa::Region& bytes = tiles_[other].bytes;
        if (bytes.space() != tile.bytes.space() || bytes.end() <= tile.bytes.begin() ||
            tile.bytes.end() <= bytes.begin())
            continue;
        tile.neighbours.push_back(other);
        tiles_[other].neighbours.push_back(id);
    }
    tiles_.push_back(std::move(tile));
    return id;
}

}  // namespace aicsim::sim
