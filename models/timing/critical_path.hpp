// The critical path, tracked as the run goes. Chains that no moment refers to any more are freed, and long
// ones are folded into totals, so memory stays flat.
#pragma once

#include <cstdio>
#include <functional>
#include <map>
#include <memory>

#include "models/timing/moment.hpp"
#include "models/timing/profile.hpp"

namespace aicsim::models {

class CriticalPath {
public:
    struct Stretch {
        Activity activity;
        uint64_t begin = 0, end = 0;
    };

    // Folded stretches go to a temporary file if `for_each_stretch` will want them.
    explicit CriticalPath(bool keeps_stretches) : keeps_stretches_(keeps_stretches) {}

    // From `start` on, `activity` is the reason for any delay.
    void begin(Moment& start, const PackedActivity& activity);

    // The cycles of each activity on the way to `end`. They add up to its time.
    [[nodiscard]] static std::map<Activity, uint64_t> totals(const Moment& end);
    // Latest first.
    void for_each_stretch(const Moment& end, const std::function<void(const Stretch&)>& visit) const;

private:
    void fold(PathNode& node);
    long spill(const PathNode& node);

    bool keeps_stretches_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, &std::fclose};
};

inline void delay_until(Moment& moment, const Moment& other) {
    if (other.cycle > moment.cycle) moment.set(other);
}

}  // namespace aicsim::models
