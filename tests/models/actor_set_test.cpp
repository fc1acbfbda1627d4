#include "models/execution/actor_set.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace aicsim::models {
namespace {

TEST(ActorSet, HoldsWhatAPlainSetHolds) {
    std::mt19937 random(5);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the test must repeat
    std::vector<std::pair<ActorSet, std::set<int32_t>>> sets(1);
    for (int step = 0; step < 200; ++step) {
        const auto first = static_cast<int32_t>(random() % (1U << random() % 16));
        const auto count = static_cast<int32_t>(1 + random() % 130);
        const auto [one, in_one] = sets[random() % sets.size()];
        auto [other, expected] = sets[random() % sets.size()];
        expected.insert(in_one.begin(), in_one.end());
        for (int32_t i = 0; i < count; ++i) expected.insert(first + i);

        const ActorSet joined = one.joined(ActorSet({static_cast<ActorId>(first), count})).joined(other);
        for (const int32_t member : expected) {
            for (const int32_t actor : {std::max(member - 1, 0), member, member + 1, member + (1 << 18)})
                ASSERT_EQ(joined.holds(static_cast<ActorId>(actor)), expected.contains(actor)) << actor;
        }
        sets.emplace_back(joined, std::move(expected));
    }
}

}  // namespace
}  // namespace aicsim::models
