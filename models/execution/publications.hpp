// The small GM writes that another core may be polling for, each with the signal that a poll acquires.
#pragma once

#include <map>
#include <unordered_map>

#include "models/execution/flags.hpp"

namespace aicsim::models {

// Calls visit(line, mask) for each cache line of a run, with one bit for each byte that the run holds.
template <class Visit>
void for_each_line(uint64_t address, uint64_t bytes, Visit visit) {
    for (const uint64_t end = address + bytes; address < end;) {
        const uint64_t offset = address % isa::kCacheLineBytes;
        const uint64_t count = std::min(isa::kCacheLineBytes - offset, end - address);
        visit(address - offset, (~uint64_t{0} >> (isa::kCacheLineBytes - count)) << offset);
        address += count;
    }
}

class Publications {
public:
    // Larger writes are data, not signals.
    static constexpr uint64_t kLargestSignal = 512;

    explicit Publications(bool may_be_polled) : may_be_polled_(may_be_polled) {}

    [[nodiscard]] bool may_be_polled() const { return may_be_polled_; }

    // A scalar store stays in its core's cache until the line is flushed.
    void hold(int core, const isa::Region& region);
    [[nodiscard]] bool holds(int core, const isa::Instruction& flush) const;
    void flush(int core, const isa::Instruction& flush, const SignalPtr& signal);
    void forget(int core) { held_.erase(core); }

    void publish(const isa::Access& access, const SignalPtr& signal);
    void collect(const isa::Region& polled, Signals& awaited) const;

private:
    struct Entry {
        uint64_t mask;
        SignalPtr signal;
    };

    void publish(uint64_t line, uint64_t mask, bool accumulates, const SignalPtr& signal);

    bool may_be_polled_;
    std::map<int, std::map<uint64_t, uint64_t>> held_;
    std::unordered_map<uint64_t, std::vector<Entry>> lines_;
};

}  // namespace aicsim::models
