#include "models/timing/signal_hub.hpp"

#include <algorithm>

namespace aicsim::models {

uint64_t SignalHub::wait_for_turn(uint64_t cycle, double interval, uint64_t now) {
    constexpr double kShortestInterval = 0.01;
    if (interval < kShortestInterval) return 0;
    const auto turn_at = [&](uint64_t time) {
        return static_cast<uint64_t>(static_cast<double>(time) / interval);
    };
    const uint64_t past = turn_at(std::min(cycle, now));
    while (!booked_.empty() && booked_.begin()->second < past) booked_.erase(booked_.begin());

    const uint64_t asked = turn_at(cycle);
    const auto next = booked_.upper_bound(asked);
    const bool joins_a_run = next != booked_.begin() && std::prev(next)->second >= asked;
    const auto run = joins_a_run ? std::prev(next) : booked_.emplace_hint(next, asked, asked);
    const uint64_t turn = run->second++;
    if (next != booked_.end() && next->first == run->second) {
        run->second = next->second;
        booked_.erase(next);
    }
    return static_cast<uint64_t>(static_cast<double>(turn - asked) * interval);
}

}  // namespace aicsim::models
