// L2 and HBM, whose bandwidth all cores share.
#pragma once

#include <bit>
#include <boost/container/small_vector.hpp>

#include "models/pooled.hpp"
#include "models/timing/gauges.hpp"
#include "models/timing/l1_banks.hpp"
#include "models/timing/line_cache.hpp"
#include "models/timing/pricing.hpp"

namespace aicsim::models {

struct GmTransfer : Pooled<GmTransfer> {
    explicit GmTransfer(isa::CoreKind from_core) : core(from_core) {}

    struct Access {
        Access(const isa::Region& bytes, bool is_write) : region(bytes), writes(is_write) {}

        isa::Region region;
        bool writes;
    };

    boost::container::small_vector<Access, 1> accesses;
    isa::CoreKind core;
};

// A transfer under way. It moves in equal chunks, so that transfers which overlap in time take turns.
struct Flight {
    double cycle = 0;  // at which the next chunk can go, or the last has gone
    uint64_t chunks = 0;
    uint32_t latency = 0;  // that misses add to its completion
    // For each chunk:
    double core_cycles = 0, l2_cycles = 0, hbm_cycles = 0;
    double bytes = 0, hbm_bytes = 0;
};

class MemorySystem {
public:
    MemorySystem(const Chip& chip, Timeline* timeline);

    // Calls of both must come in order of time.
    Flight begin(const GmTransfer& transfer, const Price& price, uint64_t cycle);
    // `bank` is the one of L1 that the transfer writes, if any.
    void move_chunk(Flight& flight, const L1Bank* bank);

    Traffic finish();

private:
    // Serves one chunk at a time, first come first served.
    class Port {
    public:
        double serve(double arrival, double cycles) {
            if (cycles == 0) return arrival;
            free_ = std::max(free_, arrival) + cycles;
            return free_;
        }

    private:
        double free_ = 0;
    };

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

    struct Lookup {
        uint64_t lines = 0;  // that are read
        uint64_t bytes = 0;
        uint64_t bursts = 0, unaligned_bursts = 0;  // the latter only where they miss
        uint64_t partial_bursts = 0;                // after the first
        uint64_t misses = 0, missed_bytes = 0, repeated_misses = 0;
        uint64_t written_back_bytes = 0;
    };

    enum class Use : uint8_t { Read, Write, ReadPastL2 };

    void look_up(const GmTransfer::Access& access, Lookup& total);
    template <Use kUse>
    void look_up_burst(uint64_t address, uint64_t bytes, Lookup& lookup);
    template <Use kUse>
    void request(uint64_t line, uint64_t count, uint64_t offset, uint64_t bytes, Lookup& lookup);
    [[nodiscard]] LineCache::Parts parts_of(uint64_t offset, uint64_t bytes) const;
    [[nodiscard]] double core_cycles(const Lookup& lookup, const Price& price, isa::CoreKind core) const;
    [[nodiscard]] double hbm_cycles(const Lookup& lookup) const;
    [[nodiscard]] double cycles_for(double bytes, double gb_per_s) const;

    const Costs::Memory& costs_;
    double clock_mhz_;
    Divisor line_bytes_, fill_bytes_;
    LineCache::Parts all_parts_;
    LineCache l2_;
    LineCache in_flight_;  // sectors lately read past L2
    Port l2_port_, hbm_port_;
    Traffic traffic_;

    std::optional<BandwidthGauge> gm_gauge_, hbm_gauge_;
};

}  // namespace aicsim::models
