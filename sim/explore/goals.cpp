#include "sim/explore/goals.hpp"

#include <cmath>
#include <optional>

namespace aicsim::sim {
namespace {

using Outcome = Goal::Outcome;

// Past the deepest ring and the widest counter; the aim is odd, and twice round them.
constexpr double kManyTrips = 17;
constexpr double kAimedTrips = 35;
constexpr double kFarthestAim = 0x1p53;

double difference(const Comparison& comparison, size_t occurrence) {
    return static_cast<double>(comparison.differences[occurrence]);
}

// What each trip adds to the difference, if the comparison looks like a loop's test.
std::optional<double> stride_of(const Comparison& comparison) {
    if (comparison.count < 2) return std::nullopt;
    const double stride = difference(comparison, 1) - difference(comparison, 0);
    return stride * difference(comparison, 0) < 0 ? std::optional(stride) : std::nullopt;
}

}  // namespace

std::vector<Goal> goals_met(const ComparisonLog& log) {
    std::vector<Goal> goals;
    for (const Comparison& comparison : log.all()) {
        for (size_t i = 0; i < comparison.kept(); ++i) {
            const int64_t sign = comparison.differences[i];
            goals.push_back({comparison.place, static_cast<uint8_t>(i),
                             sign < 0    ? Outcome::Less
                             : sign == 0 ? Outcome::Equal
                                         : Outcome::Greater});
        }
        const auto stride = stride_of(comparison);
        if (stride && -difference(comparison, 0) / *stride >= kManyTrips)
            goals.push_back({comparison.place, 0, Outcome::ManyTrips});
    }
    return goals;
}

std::vector<Aim> aims_between(const Sample& before, const Sample& after) {
    std::vector<Aim> aims;
    const double moved = static_cast<double>(after.value) - static_cast<double>(before.value);
    for (const Comparison& now : after.log.all()) {
        const Comparison* then = before.log.find(now.place);
        for (size_t i = 0; then != nullptr && i < std::min(now.kept(), then->kept()); ++i) {
            const double change = difference(now, i) - difference(*then, i);
            if (change == 0 || moved == 0) continue;
            // Rounds away from the point of equality, so that a steep function still gets past it.
            const auto aim = [&](Outcome outcome, double target) {
                const double exact =
                    static_cast<double>(after.value) + (target - difference(now, i)) * moved / change;
                const double value = target == 0                   ? std::round(exact)
                                     : target * moved * change > 0 ? std::ceil(exact)
                                                                   : std::floor(exact);
                if (std::abs(value) < kFarthestAim) {
                    aims.push_back(
                        {{now.place, static_cast<uint8_t>(i), outcome}, static_cast<int64_t>(value)});
                }
            };
            aim(Outcome::Equal, 0);
            aim(Outcome::Less, -1);
            aim(Outcome::Greater, 1);
            const auto stride = stride_of(now) ? stride_of(now) : stride_of(*then);
            if (i == 0 && stride) aim(Outcome::ManyTrips, -*stride * kAimedTrips);
        }
    }
    return aims;
}

}  // namespace aicsim::sim
