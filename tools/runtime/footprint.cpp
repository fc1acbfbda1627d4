#include "tools/runtime/footprint.hpp"

#include <set>

namespace aicsim::runtime {

void Footprint::add(const models::Step& step, const isa::Access& access) {
    const Part part{access.region, access.kind, step.instruction, step.instruction.pipe};
    const auto [found, is_new] = walks_.try_emplace(
        {step.core.actor, step.instruction.site, &access - step.instruction.accesses.data()}, Walk{part});
    if (is_new) return;
    Walk& walk = found->second;
    const isa::Region& first = walk.first.region;
    const auto distance = static_cast<int64_t>(part.region.begin() - first.begin());
    const bool is_alike = part.kind == walk.first.kind && part.region.has_shape_of(first) &&
                          first.dimensions().size() < isa::Region::kMostDimensions;
    if (is_alike && distance == 0) return;
    if (is_alike && walk.count == 1) walk.stride = distance;
    if (is_alike && distance == walk.count * walk.stride) {
        ++walk.count;
    } else {
        end(std::exchange(walk, {part}));
    }
}

void Footprint::end(const Walk& walk) {
    Part part = walk.first;
    if (walk.count > 1) part.region = part.region.repeated(walk.count, walk.stride);
    parts_.push_back(part);
}

void Footprint::close() {
    for (const auto& [key, walk] : std::exchange(walks_, {})) end(walk);
    std::ranges::stable_sort(parts_, {}, [](const Part& part) { return part.region.begin(); });
    parts_.erase(std::unique(parts_.begin(), parts_.end()), parts_.end());
}

// A sweep along the addresses, in which each side keeps the parts that reach the current one.
std::vector<Footprint::Conflict> Footprint::conflicts_with(const Footprint& earlier) const {
    std::vector<Conflict> conflicts;
    std::set<std::tuple<isa::SiteId, isa::SiteId, bool, bool>> seen;
    std::array<std::span<const Part>, 2> rest{earlier.parts_, parts_};
    std::array<std::array<std::vector<const Part*>, 2>, 2> open;  // by side, and by whether they write
    while (!rest[0].empty() || !rest[1].empty()) {
        const bool is_later =
            rest[0].empty() || (!rest[1].empty() && rest[1][0].region.begin() < rest[0][0].region.begin());
        const Part& part = rest.at(is_later).front();
        rest.at(is_later) = rest.at(is_later).subspan(1);
        for (const bool writes : {true, false}) {
            if (!writes && !part.writes()) break;
            std::vector<const Part*>& others = open.at(!is_later).at(writes);
            std::erase_if(others,
                          [&](const Part* other) { return other->region.end() <= part.region.begin(); });
            for (const Part* other : others) {
                const Conflict pair = is_later ? Conflict{other, &part} : Conflict{&part, other};
                const std::tuple key(pair.earlier->instruction.site, pair.later->instruction.site,
                                     pair.earlier->writes(), pair.later->writes());
                if (seen.contains(key) || !other->region.overlaps(part.region)) continue;
                seen.insert(key);
                conflicts.push_back(pair);
            }
        }
        open.at(is_later).at(part.writes()).push_back(&part);
    }
    return conflicts;
}

}  // namespace aicsim::runtime
