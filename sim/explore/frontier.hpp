// How far probing has come: the ground that it has covered, and the inputs that are worth a launch.
#pragma once

#include "sim/explore/ground.hpp"
#include "sim/explore/trials.hpp"

namespace aicsim::sim {

// The order in which leads are launched, while the budget lasts.
enum class Tier : uint8_t { Seed, NewEdge, Blocks, NewOutcome, NearValue, LaterTrips, Mixture, FarValue };

struct Lead {
    const Probe* probe;
    Tier tier;
    // What it must still add to the launches before it.
    Novelty novelty = Novelty::None;
};

// A probe that reached new code, to go on from.
struct Base {
    const Probe* probe;
    std::set<PointId> fresh;  // the comparisons and edges that no earlier probe had
};

// A change of inputs that made a difference.
struct Change {
    const Probe* from;
    const Probe* to;
    Novelty novelty;
};

// An input that no caller would be likely to pass, such as a negative or a huge one, is bold. It is launched
// only if the kernel asks about it.
enum class Boldness : bool { Modest, Bold };

class Frontier {
public:
    explicit Frontier(Trials& trials) : trials_(trials) {}

    [[nodiscard]] Trials& trials() const { return trials_; }
    [[nodiscard]] const Space& space() const { return trials_.space(); }
    [[nodiscard]] const Ground& ground() const { return ground_; }

    // What probes may cost from now on. Past it, they give null.
    void allow(Effort effort) { ceiling_ = trials_.prober().effort() + effort; }
    [[nodiscard]] bool can_probe() const;
    const Probe* probe(const Choice& choice, uint64_t event_limit = Prober::kMostEvents);
    // It is cut short soon after it has outrun `near`.
    const Probe* glance(const Choice& choice, const Probe& near);

    // Makes it a lead if it adds something, and a base if that is new code. It may be null.
    Novelty consider(const Probe* probe, const Probe& parent, Boldness boldness);
    // To go on from a probe that reached nothing new.
    void add_base(const Probe& probe) { take_in(probe, true); }
    void add_seed(const Probe& probe);
    void add_lead(const Probe* probe, Tier tier);

    // The lines of the user's branches that it passes and that have only ever gone one way.
    [[nodiscard]] std::set<SourceLine> open_branches(const Probe& probe);
    // Those of them in whose block no integers are compared, so that a float, a boolean or a pointer decides.
    [[nodiscard]] std::set<SourceLine> opaque_branches(const Probe& probe);

    [[nodiscard]] const std::deque<Base>& bases() const { return bases_; }
    [[nodiscard]] const std::vector<Change>& changes() const { return changes_; }
    [[nodiscard]] const std::vector<Lead>& leads() const { return leads_; }

private:
    std::set<SourceLine> open_branches_but(const Probe& probe, const std::set<BlockKey>& blocks);
    const Probe& cheapened(const Probe& probe);
    void take_in(const Probe& probe, bool is_base);

    Trials& trials_;
    Ground ground_;
    Effort ceiling_ = 0;
    std::deque<Base> bases_;
    std::vector<Change> changes_;
    std::vector<Lead> leads_;
    std::unordered_map<uintptr_t, std::optional<SourceLine>> branch_lines_;  // by the block that they end
};

}  // namespace aicsim::sim
