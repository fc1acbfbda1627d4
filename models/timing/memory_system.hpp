// L2 and HBM, whose bandwidth all cores share.
#pragma once

#include <boost/container/small_vector.hpp>

#include "isa/region.hpp"
#include "models/chip.hpp"
#include "models/timing/line_cache.hpp"
#include "models/timing/pricing.hpp"

namespace aicsim::models {

struct GmAccess {
    isa::Region region;
    bool writes = false;
};
using GmAccesses = boost::container::small_vector<GmAccess, 1>;

// A transfer under way. It moves in equal chunks, so that transfers which overlap in time take turns.
struct Flight {
    double cycle = 0;  // at which the next chunk can go, or the last has gone
    uint64_t chunks = 0;
    uint32_t latency = 0;  // that misses add to its completion
    // For each chunk:
    double core_cycles = 0, l2_cycles = 0, hbm_cycles = 0;
};

class MemorySystem {
public:
    explicit MemorySystem(const Chip& chip);

    // Calls of both must come in order of time.
    Flight begin(const GmAccesses& accesses, const Price& price, uint64_t cycle);
    void move_chunk(Flight& flight);

    [[nodiscard]] Traffic traffic() const;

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

    struct Lookup {
        uint64_t bytes = 0, requests = 0, misses = 0, write_backs = 0;
    };

    void look_up(const GmAccess& access, Lookup& lookup);
    [[nodiscard]] double cycles_for(uint64_t bytes, double gb_per_s) const;

    const Costs::Memory& costs_;
    double clock_mhz_;
    uint64_t line_bytes_;
    LineCache l2_;
    Port l2_port_, hbm_port_;
    Traffic traffic_;
    double contended_ = 0;
};

}  // namespace aicsim::models
