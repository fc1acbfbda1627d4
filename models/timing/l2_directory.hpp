// Which bytes of a transfer L2 holds, and which must come from HBM or go back to it.
#pragma once

#include <bit>

#include "models/costs.hpp"
#include "models/timing/line_cache.hpp"
#include "models/timing/transaction.hpp"

namespace aicsim::models {

class L2Directory {
public:
    explicit L2Directory(const Costs::Memory& costs);

    // Calls must come in order of time.
    Lookup look_up(const GmTransfer& transfer);
    [[nodiscard]] const Traffic& traffic() const { return traffic_; }

private:
    // Chips may have lines of any size, but a division for each line would be most of a transfer's cost.
    class Divisor {
    public:
        explicit Divisor(uint64_t value)
            : value_(value), shift_(std::has_single_bit(value) ? std::countr_zero(value) : -1) {}
        [[nodiscard]] uint64_t value() const { return value_; }
        [[nodiscard]] uint64_t quotient(uint64_t of) const {
            return shift_ >= 0 ? of >> shift_ : of / value_;
        }
        [[nodiscard]] bool divides(uint64_t number) const { return quotient(number) * value_ == number; }

    private:
        uint64_t value_;
        int shift_;
    };

    enum class Use : uint8_t { Read, Write, ReadPastL2 };

    void look_up(const GmTransfer::Access& access, Lookup& total);
    template <Use kUse>
    void look_up_burst(uint64_t address, uint64_t bytes, Lookup& lookup);
    template <Use kUse>
    void request(uint64_t line, uint64_t count, uint64_t offset, uint64_t bytes, Lookup& lookup);
    [[nodiscard]] LineCache::Parts parts_of(uint64_t offset, uint64_t bytes) const;

    const Costs::Memory& costs_;
    Divisor line_bytes_, fill_bytes_;
    LineCache::Parts all_parts_;
    LineCache l2_;
    LineCache in_flight_;  // sectors lately read past L2
    Traffic traffic_;
};

}  // namespace aicsim::models
