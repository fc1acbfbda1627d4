// Which bytes exist for a core.
#pragma once

#include "models/execution/observer.hpp"
#include "models/global_memory.hpp"
#include "models/target.hpp"

namespace aicsim::models {

inline bool can_touch(const CoreView& core, const Target& target, const GlobalMemory& gm,
                      const isa::Region& region) {
    if (region.empty()) return true;
    if (region.space() == isa::Space::Gm) return gm.holds(region);
    const size_t space = isa::index_of(region.space());
    return core.reaches(region.space()) && region.end() <= target.capacity[space];
}

}  // namespace aicsim::models
