#include "models/execution/clock.hpp"

namespace aicsim::models {

struct Clock::Others {
    std::vector<Entry> entries;  // sorted by actor
    ActorSet ended;

    bool operator==(const Others&) const = default;
};

Clock::Background Clock::background_after(const Background& known, ActorRange ended) {
    Others after = known ? *known : Others{};
    after.ended = after.ended.joined(ActorSet(ended));
    std::erase_if(after.entries, [&](const Entry& entry) { return after.ended.holds(entry.actor); });
    return std::make_shared<const Others>(std::move(after));
}

bool Clock::has_seen_end(const Background& known, ActorId actor) {
    return known && known->ended.holds(actor);
}

[[gnu::noinline]] const Clock::Lanes& Clock::of_other(ActorId actor) const {
    static constexpr Lanes kNothing{};
    static constexpr Lanes kEverything = [] {
        Lanes lanes{};
        lanes.fill(kEnded);
        return lanes;
    }();
    const Background& others = is_near(actor) ? near_ : far_;
    if (!others) return kNothing;
    if (!others->ended.empty() && others->ended.holds(actor)) return kEverything;
    const auto place = std::ranges::lower_bound(others->entries, actor, {}, &Entry::actor);
    return place != others->entries.end() && place->actor == actor ? place->lanes : kNothing;
}

void Clock::merge(Background& mine, const Entry& news) {
    merge(mine, std::make_shared<const Others>(Others{{news}}));
}

void Clock::merge(Background& mine, const Background& theirs) {
    if (!mine) mine = theirs;
    if (!theirs || mine == theirs) return;
    Others merged{{}, mine->ended.joined(theirs->ended)};
    std::vector<Entry>& entries = merged.entries;
    entries.reserve(std::max(mine->entries.size(), theirs->entries.size()) + 1);
    auto next = theirs->entries.begin();
    const auto end = theirs->entries.end();
    for (Entry entry : mine->entries) {
        while (next != end && next->actor < entry.actor) entries.push_back(*next++);
        if (next != end && next->actor == entry.actor) raise(entry.lanes, next++->lanes);
        entries.push_back(entry);
    }
    entries.insert(entries.end(), next, end);
    if (merged == *theirs) {
        mine = theirs;
    } else if (merged != *mine) {
        mine = std::make_shared<const Others>(std::move(merged));
    }
}

[[gnu::noinline]] void Clock::join_others(const Clock& other) {
    merge(far_, other.far_);
    const bool is_from_block = is_near(other.actor_);
    Background& senders = is_from_block ? near_ : far_;
    merge(senders, other.near_);
    if (other.actor_ != actor_) merge(senders, {other.actor_, other.own_});
    if (is_from_block) return;
    for (int32_t place = 0; place < block_.count; ++place) {
        if (block_[place] != actor_) merge(near_, {block_[place], other.of(block_[place])});
    }
}

}  // namespace aicsim::models
