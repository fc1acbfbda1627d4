// The counters of a trace.
#pragma once

#include <deque>

#include "models/timing/timing.hpp"

namespace aicsim::models {

// Reports a counter only when it changes.
class Counter {
public:
    Counter(Timeline& timeline, std::string_view core, std::string name)
        : timeline_(timeline), core_(core), name_(std::move(name)) {}

    void set(uint64_t cycle, double value);

private:
    Timeline& timeline_;
    std::string_view core_;
    std::string name_;
    double value_ = 0;
};

// Instructions that are issued and not yet started. S and the pipe each tell their times in order, but either
// may be ahead of the other.
class QueueGauge {
public:
    explicit QueueGauge(Counter counter) : counter_(std::move(counter)) {}

    void enter(uint64_t cycle);
    void leave(uint64_t cycle);
    void finish();

private:
    void take_earliest();

    Counter counter_;
    std::deque<uint64_t> entries_, exits_;
    uint64_t cycle_ = 0;
    int depth_ = 0;
};

// GB/s, averaged over windows of time.
class BandwidthGauge {
public:
    BandwidthGauge(Counter counter, double clock_mhz) : counter_(std::move(counter)), clock_mhz_(clock_mhz) {}

    // Calls come in order of `begin`.
    void add(double begin, double end, double bytes);
    void finish();

private:
    void close_window();

    Counter counter_;
    double clock_mhz_;
    uint64_t first_ = 0;
    std::deque<double> bytes_;  // of the open windows, from number `first_`
};

}  // namespace aicsim::models
