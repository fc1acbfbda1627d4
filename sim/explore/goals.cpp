#include "sim/explore/goals.hpp"

#include <algorithm>
#include <optional>

namespace aicsim::sim {
namespace {

using Outcome = Goal::Outcome;

// Past the deepest ring and the widest counter; the aim is odd, and twice round them.
constexpr int kManyTrips = 17;
constexpr int kAimedTrips = 35;

// What each trip adds to the difference, if the comparison looks like a loop's test.
std::optional<Wide> stride_of(const Comparison& comparison) {
    if (comparison.count < 2 || comparison.label >= 0) return std::nullopt;
    const Wide start = comparison.first[0].difference();
    const Wide stride = comparison.first[1].difference() - start;
    return (stride < 0 && start > 0) || (stride > 0 && start < 0) ? std::optional(stride) : std::nullopt;
}

// The input at which the difference is `target`. It rounds away from equality, so that a steep function still
// gets past it.
std::optional<Wide> value_for(Wide target, Wide value, Wide difference, Wide moved, Wide change) {
    Wide scaled = 0;
    if (__builtin_mul_overflow(target - difference, moved, &scaled)) return std::nullopt;
    const bool is_exact = scaled % change == 0;
    const Wide below = scaled / change - (!is_exact && (scaled < 0) != (change < 0) ? 1 : 0);
    const bool rounds_up = (target >= 0) == ((moved < 0) == (change < 0));
    return value + below + (!is_exact && rounds_up ? 1 : 0);
}

}  // namespace

std::vector<Goal> goals_met(const DecisionLog& log, bool has_ended) {
    std::vector<Goal> goals;
    for (const Comparison& comparison : log.comparisons) {
        for (size_t i = 0; i < comparison.kept() && comparison.label < 0; ++i) {
            goals.push_back(
                {comparison.id, static_cast<uint8_t>(i), static_cast<Outcome>(comparison.first[i].sign())});
        }
        if (comparison.label >= 0 && (comparison.signs & bit_of(Sign::Equal)) != 0)
            goals.push_back({comparison.id, 0, Outcome::Equal});
        const auto stride = stride_of(comparison);
        if (has_ended && stride && -comparison.first[0].difference() / *stride >= kManyTrips)
            goals.push_back({comparison.id, 0, Outcome::ManyTrips});
    }
    return goals;
}

std::vector<Aim> aims_between(const Sample& before, const Sample& after) {
    std::vector<Aim> aims;
    const Wide moved = after.value - before.value;
    for (const Comparison& now : after.log->comparisons) {
        const Comparison* then = before.log->find(now.id);
        if (then == nullptr || moved == 0) continue;
        const size_t occurrences = now.label >= 0 ? 1 : std::min(now.kept(), then->kept());
        for (size_t i = 0; i < occurrences; ++i) {
            const Wide difference = now.first[i].difference();
            const Wide change = difference - then->first[i].difference();
            if (change == 0) continue;
            const auto aim = [&](Outcome outcome, Wide target) {
                if (const auto value = value_for(target, after.value, difference, moved, change))
                    aims.push_back({{now.id, static_cast<uint8_t>(i), outcome}, *value});
            };
            aim(Outcome::Equal, 0);
            if (now.label >= 0) continue;
            aim(Outcome::Less, -1);
            aim(Outcome::Greater, 1);
            const auto stride = stride_of(now) ? stride_of(now) : stride_of(*then);
            if (i == 0 && stride) aim(Outcome::ManyTrips, -*stride * kAimedTrips);
        }
    }
    return aims;
}

}  // namespace aicsim::sim
