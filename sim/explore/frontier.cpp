#include "sim/explore/frontier.hpp"

#include "sim/source/conditional_jumps.hpp"

namespace aicsim::sim {
namespace {

constexpr uint64_t kEventsOfAGlance = 1000;
constexpr uint64_t kEventsOfACheapBase = 3000;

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
    changes_.push_back({&parent, probe, novelty});
    if (novelty >= Novelty::Equality) probe = &cheapened(*probe);
    take_in(*probe, novelty >= Novelty::Equality);
    leads_.push_back({probe, tier_of(novelty), novelty});
    return novelty;
}

void Frontier::add_seed(const Probe& probe) {
    add_lead(&probe, Tier::Seed);
    if (bases_.empty() || ground_.novelty_of(probe.decisions, probe.has_ended) == Novelty::Edge) {
        const Probe& cheap = cheapened(probe);
        take_in(cheap, true);
        leads_.push_back({&cheap, Tier::NewEdge, Novelty::Edge});
    }
}

// All that goes on from a base inherits its cost, and a few trips of a loop show as much as hundreds.
const Probe& Frontier::cheapened(const Probe& probe) {
    const Probe* best = &probe;
    for (const InputKey& knob : probe.knobs) {
        const Wide value = space().value(best->choice, knob);
        if (space().is_real(knob) || knob.field > InputKey::Field::Step || value <= 2) continue;
        for (const Wide less : {value / 64, value / 8, value / 3}) {
            if (best->decisions.events < kEventsOfACheapBase || !best->has_ended || trials_.out_of_time())
                return *best;
            const Probe& smaller = trials_.prober().run(
                space().with(best->choice, knob, std::max<Wide>(less, 2)), best->decisions.events * 2 / 3);
            if (smaller.was_cut_short && less == value / 64) break;
            if (!smaller.has_ended || !repeats_as_much(smaller.decisions, probe.decisions)) continue;
            best = &smaller;
            break;
        }
    }
    return *best;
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
    return open_branches_but(probe, {});
}

std::set<SourceLine> Frontier::opaque_branches(const Probe& probe) {
    std::set<BlockKey> comparing;
    // g++ reports the test of a boolean as that of a byte.
    for (const Comparison& comparison : probe.decisions.comparisons) {
        if (comparison.bits > 8) comparing.insert(comparison.block);
    }
    return open_branches_but(probe, comparing);
}

std::set<SourceLine> Frontier::open_branches_but(const Probe& probe, const std::set<BlockKey>& blocks) {
    std::set<SourceLine> lines;
    for (const Edge& edge : probe.decisions.edges) {
        if (ground_.has_forked(edge.from) || blocks.contains(edge.from)) continue;
        const auto [known, is_new] = branch_lines_.try_emplace(edge.from_address);
        if (const auto jump = is_new ? conditional_jump_of(edge.from_address) : std::nullopt)
            known->second = trials_.kernel().sources->line_at(*jump);
        if (known->second) lines.insert(*known->second);
    }
    return lines;
}

}  // namespace aicsim::sim
