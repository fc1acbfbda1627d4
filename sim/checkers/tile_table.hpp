// The tiles that a run has used. One TASSIGN with one address makes one tile, on whichever core.
#pragma once

#include <optional>

#include "sim/history/mention.hpp"

namespace aicsim::sim {

class TileTable {
public:
    using Id = uint32_t;

    struct Tile {
        isa::Region bytes;  // all that it declares
        isa::SiteId assigned_at;
        Mention first_use;
        int operand;
        std::vector<Id> neighbours;  // those that share a byte with it
    };

    // None for a view, or for a window that its TASSIGN moves about.
    std::optional<Id> identify(const isa::Instruction& instruction, const isa::Access& access) {
        if (access.tile_bytes == 0) return std::nullopt;
        if (access.assigned_at - first_site_ < by_site_.size()) {
            for (const auto& [begin, id] : by_site_[access.assigned_at - first_site_]) {
                if (begin == access.tile_begin) return id;
            }
        }
        return add(instruction, access);
    }

    const Tile& operator[](Id id) const { return tiles_[id]; }
    [[nodiscard]] const std::vector<Tile>& all() const { return tiles_; }

private:
    std::optional<Id> add(const isa::Instruction& instruction, const isa::Access& access);

    std::vector<Tile> tiles_;
    isa::SiteId first_site_ = 0;  // of `by_site_`, since those of a program's other kernels come before it
    std::vector<boost::container::small_vector<std::pair<uint32_t, Id>, 2>> by_site_;
};

}  // namespace aicsim::sim
