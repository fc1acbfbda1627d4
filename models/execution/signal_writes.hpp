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

class SignalWrites {
public:
    // Larger writes are data, not signals.
    static constexpr uint64_t kLargest = 512;

    // These come before the bytes change. A scalar store stays in its core's cache until the line is flushed.
    void hold(ActorId actor, const isa::Region& region);
    void publish(const isa::Access& access, const SignalPtr& signal, bool has_values);

    [[nodiscard]] bool holds(ActorId actor, const isa::Instruction& flush) const;
    void flush(ActorId actor, const isa::Instruction& flush, const SignalPtr& signal);
    void forget(ActorId actor) { held_.erase(actor); }

    // The signals of the writes whose bytes are there now.
    void collect(const isa::Region& polled, Signals& awaited) const;

    // What a load that starts at `start` may or may not see: other cores' writes that came after number
    // `seen`, and that are not ordered before it.
    struct Unseen {
        const isa::Region& region;
        ActorId reader;
        const Clock& start;
        uint64_t seen;
    };
    [[nodiscard]] bool has(const Unseen& unseen) const;
    // Runs `load` while GM holds what was there before those writes.
    void without(const Unseen& unseen, const std::function<void()>& load) const;
    [[nodiscard]] uint64_t latest_number() const { return numbers_; }

private:
    // The bytes of a line that a write has changed.
    struct Change {
        uint64_t mask = 0;
        std::array<std::byte, isa::kCacheLineBytes> before{};

        void add(uint64_t line, uint64_t more, bool has_values);
    };
    struct Entry {
        uint64_t visible;  // the bytes that no later write has replaced
        uint64_t number;
        SignalPtr signal;
        Change change;
    };

    void publish(uint64_t line, const Change& change, bool accumulates, const SignalPtr& signal);
    template <class Visit>
    void for_each_entry(const isa::Region& region, Visit visit) const;
    static bool is_among(const Unseen& unseen, const Entry& entry);

    std::map<ActorId, std::map<uint64_t, Change>> held_;
    std::unordered_map<uint64_t, std::vector<Entry>> lines_;  // oldest first
    uint64_t numbers_ = 0;
};

}  // namespace aicsim::models
