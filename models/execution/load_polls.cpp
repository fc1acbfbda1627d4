#include "models/execution/load_polls.hpp"

namespace aicsim::models {
namespace {

// A loop may watch one line for each core.
constexpr size_t kMostLooks = 128;
constexpr uint64_t kLargestLook = kMostLooks * isa::kCacheLineBytes;
constexpr int kMostMisses = 32;

}  // namespace

const isa::Access* LoadPolls::watched_by(const isa::Instruction& instruction) {
    if (instruction.pipe != isa::Pipe::Mte2 || instruction.add_indexed_accesses) return nullptr;
    const isa::Access* watched = nullptr;
    for (const isa::Access& access : instruction.accesses) {
        const isa::Space space = access.region.space();
        if (space == isa::Space::Ub) continue;
        if (space != isa::Space::Gm || watched != nullptr || access.region.bytes() > kLargestLook)
            return nullptr;
        watched = &access;
    }
    return watched;
}

LoadPolls::Verdict LoadPolls::look(const isa::Instruction& load, ActorId reader, const Clock& start,
                                   const SignalWrites& writes) {
    const isa::Region& region = watched_by(load)->region;
    auto look = std::ranges::find_if(
        looks_, [&](const Look& one) { return one.site == load.site && one.address == region.begin(); });
    if (look == looks_.end()) {
        if (looks_.size() >= kMostLooks) std::erase_if(looks_, [](const Look& one) { return !one.saw_news; });
        look = looks_.insert(looks_.end(), {load.site, region.begin(), scalar_reads_});
    }
    const bool looks_again = std::exchange(look->scalar_reads, scalar_reads_) != scalar_reads_;
    look->count = looks_again ? look->count + 1 : 1;
    const bool has_news = writes.has({region, reader, start, look->seen});
    look->saw_news = has_news && (look->count > look->misses || confirmed_.contains(load.site));
    if (has_news && !look->saw_news) return {.looks_again = looks_again, .withheld = look->seen};
    if (has_news) {
        look->seen = writes.latest_number();
        look->count = 0;
        look->misses = std::min(2 * look->misses, kMostMisses);
    }
    return {.looks_again = looks_again || has_news, .acquires = has_news};
}

std::vector<isa::SiteId> LoadPolls::settle() {
    std::vector<isa::SiteId> sites;
    for (const Look& look : looks_) {
        if (look.saw_news && confirmed_.insert(look.site).second) sites.push_back(look.site);
    }
    looks_.clear();
    return sites;
}

}  // namespace aicsim::models
