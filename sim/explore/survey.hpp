// Moves each input of a base alone, and solves the comparisons that follow it in a straight line.
#pragma once

#include "sim/explore/float_values.hpp"

namespace aicsim::sim {

// The probes that differ from a base in one input.
struct Response {
    InputKey knob;
    std::vector<const Probe*> samples;  // nearest first
    std::set<PointId> moved;            // the base's comparisons that changed, or were no longer made
};

class Surveyor {
public:
    explicit Surveyor(Frontier& frontier) : frontier_(frontier), floats_(frontier.trials().kernel()) {}

    // Gives the integers that move a comparison. Aims only at the branches that have gone one way.
    std::vector<Response> survey(const Base& base);
    // Aims at the other outcomes of the fresh comparisons: for a loop's test, 0, 1, 2, 3 and many trips.
    void vary_trips(const Base& base, const std::vector<Response>& responses);
    // For branches that no integer decides: what is untyped may hold a float.
    void try_hidden_floats(const Base& base, const std::vector<Response>& responses);

    [[nodiscard]] FloatValues& floats() { return floats_; }

private:
    enum class Aiming { AtOpenBranches, AtFreshComparisons };

    Response move_integer(const Probe& base, const InputKey& knob);
    void add_ladder(const Probe& base, const InputKey& knob);
    // Returns whether some value takes another branch.
    bool move_float(const Probe& base, const InputKey& knob, const std::set<SourceLine>& open);
    void aim(const Base& base, const Response& response, Aiming aiming);
    [[nodiscard]] bool is_wanted(const Base& base, const Goal& goal, Aiming aiming, Boldness boldness) const;

    Frontier& frontier_;
    FloatValues floats_;
    std::set<InputKey> laddered_;
    std::map<std::pair<Goal, InputKey>, int> attempts_;
    int long_probes_ = 0;
};

}  // namespace aicsim::sim
