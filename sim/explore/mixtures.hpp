// Puts together the changes that each made a difference alone. A fault may need two branches to go their rare
// ways at once, although neither lies within the other.
#pragma once

#include "sim/explore/float_values.hpp"

namespace aicsim::sim {

class Mixer {
public:
    Mixer(Frontier& frontier, FloatValues& floats) : frontier_(frontier), floats_(floats) {}

    // Goes on from where it stopped. Returns as soon as a mixture has reached new code.
    void mix();

private:
    // A path, and how many changes it took.
    struct Mixture {
        const Probe* probe;
        int depth;
    };

    // Two changes to one input: the later value stands, or, in a word of flags, each turns its own bits.
    enum class Merging : bool { Values, Bits };

    void take_new_changes();
    void combine();
    void shuffle_unseen_inputs();
    void try_mixture(const Choice& choice, const Mixture& from, Boldness boldness);
    [[nodiscard]] Choice applied(Choice choice, const Change& change, Merging merging) const;
    [[nodiscard]] bool has_found_more() const { return frontier_.bases().size() > bases_; }

    Frontier& frontier_;
    FloatValues& floats_;
    std::vector<Change> changes_;
    std::vector<Mixture> mixtures_;
    std::set<Choice> differences_;
    std::set<std::pair<size_t, size_t>> combined_;  // mixtures with changes
    std::set<uint64_t> signatures_;
    std::set<std::pair<SourceLine, InputKey>> pairings_;  // of open branches with inputs
    size_t changes_seen_ = 0, bases_ = 0;
    int changes_of_trips_ = 0, mixed_bases_ = 0, shuffles_ = 0;
};

}  // namespace aicsim::sim
