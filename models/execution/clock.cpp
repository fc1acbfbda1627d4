#include "models/execution/clock.hpp"

#include <algorithm>

namespace aicsim::models {

const Clock::Lanes& Clock::of(int core) const {
    static constexpr Lanes kNothing{};
    const auto place = std::ranges::lower_bound(entries_, core, {}, &Entry::core);
    return place != entries_.end() && place->core == core ? place->lanes : kNothing;
}

Clock::Lanes& Clock::lanes_of(int core) {
    auto place = std::ranges::lower_bound(entries_, core, {}, &Entry::core);
    if (place == entries_.end() || place->core != core) place = entries_.insert(place, Entry{core});
    return place->lanes;
}

void Clock::advance(int core, size_t lane, Epoch epoch) {
    Epoch& known = lanes_of(core)[lane];
    known = std::max(known, epoch);
}

void Clock::join(const Clock& other) {
    auto mine = entries_.begin();
    for (const Entry& theirs : other.entries_) {
        while (mine != entries_.end() && mine->core < theirs.core) ++mine;
        if (mine == entries_.end() || mine->core != theirs.core) {
            mine = entries_.insert(mine, theirs);
            continue;
        }
        for (size_t lane = 0; lane < kLanes; ++lane) {
            mine->lanes[lane] = std::max(mine->lanes[lane], theirs.lanes[lane]);
        }
    }
}

}  // namespace aicsim::models
