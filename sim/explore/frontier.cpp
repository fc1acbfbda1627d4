#include "sim/explore/frontier.hpp"

#include "sim/source/conditional_jumps.hpp"

namespace aicsim::sim {
namespace {

constexpr uint64_t kEventsOfAGlance = 1000;

Tier tier_of(Novelty novelty) {
    return novelty >= Novelty::Equality    ? Tier::NewEdge
           : novelty == Novelty::FirstTrip ? Tier::NewOutcome
                                           : Tier::LaterTrips;
}

}  // namespace

bool Frontier::can_probe() const {
    return trials_.prober().effort() < ceiling_ && !trials_.out_of_time();
}

const Probe* Frontier::probe(const Choice& choice, uint64_t event_limit) {
    return can_probe() ? &trials_.prober().run(choice, event_limit) : nullptr;
}

const Probe* Frontier::glance(const Choice& choice, const Probe& near) {
    return probe(choice, std::min(near.decisions.events * 3 / 2 + kEventsOfAGlance, Prober::kMostEvents));
}

Novelty Frontier::consider(const Probe* probe, const Probe& parent, Boldness boldness) {
    if (probe == nullptr) return Novelty::None;
    const auto novelty_of = [&](const Probe& one) {
        const Novelty novelty = ground_.novelty_of(one.decisions, one.has_ended);
        const bool needs_more = boldness == Boldness::Bold || one.was_cut_short;
        return needs_more && novelty < Novelty::Equality ? Novelty::None : novelty;
    };
    if (probe->was_cut_short && novelty_of(*probe) != Novelty::None)
        probe = &trials_.prober().run(probe->choice);
    const Novelty novelty = novelty_of(*probe);
    if (novelty == Novelty::None) return novelty;
    take_in(*probe, novelty >= Novelty::Equality);
    leads_.push_back({probe, tier_of(novelty), novelty});
    changes_.push_back({&parent, probe, novelty});
    return novelty;
}

void Frontier::add_seed(const Probe& probe) {
    take_in(probe, bases_.empty() || ground_.novelty_of(probe.decisions, probe.has_ended) == Novelty::Edge);
    add_lead(&probe, Tier::Seed);
}

void Frontier::add_lead(const Probe* probe, Tier tier) {
    if (probe != nullptr) leads_.push_back({probe, tier});
}

void Frontier::take_in(const Probe& probe, bool is_base) {
    if (is_base) {
        Base& base = bases_.emplace_back(Base{&probe});
        for (const Edge& edge : probe.decisions.edges) {
            if (!ground_.has_seen(edge.id)) base.fresh.insert(edge.id);
        }
        for (const Comparison& comparison : probe.decisions.comparisons) {
            if (!ground_.has_seen(comparison.id)) base.fresh.insert(comparison.id);
        }
    }
    ground_.add(probe.decisions, probe.has_ended);
}

std::set<SourceLine> Frontier::open_branches(const Probe& probe) {
    std::set<SourceLine> lines;
    for (const Edge& edge : probe.decisions.edges) {
        if (edge.from == 0 || ground_.has_forked(edge.from)) continue;
        const auto [known, is_new] = branch_lines_.try_emplace(edge.from_address);
        if (const auto jump = is_new ? conditional_jump_of(edge.from_address) : std::nullopt)
            known->second = trials_.kernel().sources->line_at(*jump);
        if (known->second) lines.insert(*known->second);
    }
    return lines;
}

}  // namespace aicsim::sim
