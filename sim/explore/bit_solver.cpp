#include "sim/explore/bit_solver.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace aicsim::sim {
namespace {

// An input that makes a loop this much too long will do so with every higher bit too.
constexpr int kMostFruitlessCuts = 3;
constexpr int kStepsScanned = 48;
constexpr int64_t kLargestModulus = 1 << 20;

Wide magnitude(Wide value) {
    return value < 0 ? -value : value;
}

// The difference as the comparison's own width has it, which is what decides equality.
Wide wrapped(Wide difference, int bits) {
    const Wide span = Wide{1} << bits;
    const Wide low = difference & (span - 1);
    return low >= span / 2 ? low - span : low;
}

Boldness boldness_of(const Space& space, const Choice& choice, const InputKey& knob) {
    return space.is_modest(knob, space.value(choice, knob)) && isa::size_of(space.type_of(knob)) > 1
               ? Boldness::Modest
               : Boldness::Bold;
}

class StubbornSolver {
public:
    StubbornSolver(Frontier& frontier, const Probe& base, const std::vector<Response>& responses)
        : frontier_(frontier),
          space_(frontier.space()),
          base_(base),
          responses_(responses),
          has_open_branch_(!frontier.open_branches(base).empty()) {}

    void solve(const Comparison& target) {
        std::vector<InputKey> knobs;
        for (const Response& response : responses_) {
            if (response.moved.contains(target.id)) knobs.push_back(response.knob);
        }
        for (const InputKey& knob : knobs) {
            if (is_stubborn(target)) flips_of(knob);
        }
        for (const InputKey& knob : knobs) compose(target, {knob});
        // A whole buffer would count each entry a second time.
        std::vector<InputKey> parts = knobs;
        std::erase_if(parts, [](const InputKey& key) { return key.field == InputKey::Field::Fill; });
        if (parts.size() > 1) compose(target, parts);
        for (const InputKey& knob : knobs) scan(target, knob);
    }

    // Tests that are kept in variables may each have been passed, but never all at once. Steps of one's
    // modulus keep that one as it is.
    void scan_for_open_branches(const Response& response) {
        const auto is_made_once = [&](PointId id) { return base_.decisions.find(id)->count == 1; };
        if (std::ranges::count_if(response.moved, is_made_once) < 2 ||
            frontier_.trials().is_quantity(response.knob))
            return;
        std::set<int64_t> strides{1};
        for (const PointId id : response.moved) {
            if (const auto modulus = modulus_of(id, response.knob, response.samples))
                strides.insert(*modulus);
        }
        if (frontier_.open_branches(base_).empty()) return;
        flips_of(response.knob);
        const Wide start = space_.value(base_.choice, response.knob);
        for (const int64_t stride : strides) {
            for (int i = 1; i <= kStepsScanned && !frontier_.open_branches(base_).empty(); ++i)
                attempt(space_.with_bits(base_.choice, response.knob, start + Wide{i} * stride),
                        Boldness::Bold);
        }
    }

private:
    // What one bit adds to the target's difference.
    struct Weight {
        InputKey knob;
        int bit;
        Wide weight;
        bool is_set;
    };

    // A comparison that is kept in a variable decides some later block's branch.
    [[nodiscard]] bool is_stubborn(const Comparison& comparison) const {
        const unsigned signs = frontier_.ground().signs_of(comparison.id);
        const bool is_one_sided = signs == bit_of(Sign::Equal) || (signs & bit_of(Sign::Equal)) == 0;
        if (comparison.label >= 0) return (signs & bit_of(Sign::Equal)) == 0;
        if (!frontier_.ground().has_forked(comparison.block))
            return is_one_sided || (has_open_branch_ && std::popcount(signs) < 3);
        return is_one_sided && has_open_branch_ && comparison.count == 1;
    }

    const std::vector<BitFlip>& flips_of(const InputKey& knob) {
        if (!flips_.contains(knob)) flips_[knob] = flip_each_bit(frontier_, base_, knob);
        return flips_[knob];
    }

    void attempt(const Choice& choice, Boldness boldness) {
        frontier_.consider(
            boldness == Boldness::Bold ? frontier_.glance(choice, base_) : frontier_.probe(choice), base_,
            boldness);
    }

    // A bit whose turning leads away from the target is left alone.
    [[nodiscard]] std::vector<Weight> weights_for(const Comparison& target,
                                                  const std::vector<InputKey>& knobs) {
        std::vector<Weight> weights;
        for (const InputKey& knob : knobs) {
            const Wide value = space_.value(base_.choice, knob);
            for (const auto& [bit, probe] : flips_of(knob)) {
                const Comparison* flipped = probe->decisions.find(target.id);
                if (flipped == nullptr || flipped->first[0] == target.first[0]) continue;
                const bool is_set = (value >> bit & 1) != 0;
                const Wide change =
                    wrapped(flipped->first[0].difference() - target.first[0].difference(), target.bits);
                weights.push_back({knob, bit, is_set ? -change : change, is_set});
            }
        }
        // The top bit has the same weight in either direction.
        for (Weight& one : weights) {
            if (magnitude(one.weight) == Wide{1} << (target.bits - 1)) one.weight = magnitude(one.weight);
        }
        std::ranges::stable_sort(weights, std::greater{},
                                 [](const Weight& one) { return magnitude(one.weight); });
        return weights;
    }

    // Starts from the least difference that the bits can give, and adds the greatest weights that fit.
    void compose(const Comparison& target, const std::vector<InputKey>& knobs) {
        if (!is_stubborn(target)) return;
        const std::vector<Weight> weights = weights_for(target, knobs);
        Wide least = target.first[0].difference();
        for (const Weight& one : weights) least -= one.is_set == (one.weight > 0) ? magnitude(one.weight) : 0;
        const Wide finest = weights.empty() ? 0 : magnitude(weights.back().weight);
        for (const Wide wanted : {Wide{0}, finest, -finest}) {
            if (weights.empty() || !is_stubborn(target)) return;
            Wide missing = (wanted - least) & ((Wide{1} << target.bits) - 1);
            Choice choice = base_.choice;
            for (const auto& [knob, bit, weight, is_set] : weights) {
                const bool adds = magnitude(weight) <= missing;
                missing -= adds ? magnitude(weight) : 0;
                if ((adds == (weight > 0)) != is_set)
                    choice = space_.with_bits(choice, knob, space_.value(choice, knob) ^ Wide{1} << bit);
            }
            attempt(choice, knobs.size() == 1 ? boldness_of(space_, choice, knobs[0]) : Boldness::Bold);
        }
    }

    // If the comparison's left side is the input, or the input and a constant, modulo some number: that
    // number.
    [[nodiscard]] std::optional<int64_t> modulus_of(PointId id, const InputKey& knob,
                                                    const std::vector<const Probe*>& samples) const {
        const Wide origin = space_.value(base_.choice, knob) - base_.decisions.find(id)->first[0].left;
        int64_t modulus = 0;
        for (const Probe* probe : samples) {
            const Comparison* sampled = probe->decisions.find(id);
            const Wide value = space_.value(probe->choice, knob);
            if (sampled != nullptr && value >= 0 && value <= INT32_MAX / 2)
                modulus = std::gcd(modulus, static_cast<int64_t>(value - sampled->first[0].left - origin));
        }
        return modulus > 1 && modulus <= kLargestModulus ? std::optional(modulus) : std::nullopt;
    }

    // Goes in steps that leave the input's other remainders as they are.
    void scan(const Comparison& target, const InputKey& knob) {
        if (!is_stubborn(target) || !bends(target, knob)) return;
        std::vector<const Probe*> samples;
        for (const BitFlip& flip : flips_of(knob)) samples.push_back(flip.probe);
        int64_t stride = 1;
        for (const Comparison& other : base_.decisions.comparisons) {
            const auto modulus = other.id < target.id ? modulus_of(other.id, knob, samples) : std::nullopt;
            if (modulus && std::lcm(stride, *modulus) <= kLargestModulus) stride = std::lcm(stride, *modulus);
        }
        const Wide start = space_.value(base_.choice, knob);
        const auto go_to = [&](Wide value) {
            const Choice choice = space_.with_bits(base_.choice, knob, value);
            if (is_stubborn(target))
                frontier_.consider(frontier_.glance(choice, base_), base_, Boldness::Bold);
        };
        const auto modulus = modulus_of(target.id, knob, samples);
        for (int64_t step = 0; step < modulus.value_or(0); ++step) {
            if ((target.first[0].difference() + Wide{step} * stride) % *modulus == 0)
                go_to(start + Wide{step} * stride);
        }
        // Where the target follows the input one for one, the steps on either side of its bound.
        for (const Wide way : {1, -1}) {
            const Wide steps = way * -target.first[0].difference() / stride;
            for (const int near : {0, 1, -1, 2}) go_to(start + (steps + near) * stride);
        }
        for (const int64_t step : {stride, int64_t{1}}) {
            for (int i = 1; i <= kStepsScanned; ++i) {
                go_to(start + Wide{i} * step);
                if (start >= Wide{i} * step) go_to(start - Wide{i} * step);
            }
        }
    }

    // Whether `compose` can have missed a solution: bits depend on each other, or some are barred.
    [[nodiscard]] bool bends(const Comparison& target, const InputKey& knob) {
        const std::vector<Weight> weights = weights_for(target, {knob});
        const auto is_barred = [&](const BitFlip& flip) {
            return flip.probe->has_ended && flip.probe->decisions.find(target.id) == nullptr;
        };
        const auto is_out_of_order = [](const Weight& a, const Weight& b) { return a.bit < b.bit; };
        return std::ranges::any_of(flips_of(knob), is_barred) ||
               std::ranges::adjacent_find(weights, is_out_of_order) != weights.end();
    }

    Frontier& frontier_;
    const Space& space_;
    const Probe& base_;
    const std::vector<Response>& responses_;
    bool has_open_branch_;
    std::map<InputKey, std::vector<BitFlip>> flips_;
};

}  // namespace

std::vector<BitFlip> flip_each_bit(Frontier& frontier, const Probe& base, const InputKey& knob) {
    const Space& space = frontier.space();
    const isa::Type type = space.type_of(knob);
    const Wide value = space.value(base.choice, knob);
    std::vector<BitFlip> flips;
    int cuts = 0;
    for (int bit = 0; bit < (type == isa::Type::Bool ? 1 : isa::bits_of(type)) && cuts < kMostFruitlessCuts;
         ++bit) {
        const Choice choice = space.with_bits(base.choice, knob, value ^ Wide{1} << bit);
        // A declared range may not hold that value.
        if (((space.value(choice, knob) ^ value) & ((Wide{1} << isa::bits_of(type)) - 1)) != Wide{1} << bit)
            continue;
        const Probe* probe = frontier.glance(choice, base);
        if (probe == nullptr) break;
        flips.push_back({bit, probe});
        const bool is_fruitless = probe->was_cut_short && !base.was_cut_short &&
                                  probe->decisions.comparisons.size() < base.decisions.comparisons.size();
        cuts = is_fruitless ? cuts + 1 : 0;
        frontier.consider(probe, base, Boldness::Bold);
    }
    return flips;
}

void solve_stubborn_comparisons(Frontier& frontier, const Probe& base,
                                const std::vector<Response>& responses) {
    StubbornSolver solver(frontier, base, responses);
    for (const Comparison& comparison : base.decisions.comparisons) {
        if (frontier.can_probe()) solver.solve(comparison);
    }
    for (const Response& response : responses) {
        if (frontier.can_probe()) solver.scan_for_open_branches(response);
    }
}

}  // namespace aicsim::sim
