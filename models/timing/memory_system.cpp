#include "models/timing/memory_system.hpp"

namespace aicsim::models {
namespace {

constexpr uint64_t kChunkBytes = 16384;

}  // namespace

MemorySystem::MemorySystem(const Chip& chip)
    : costs_(chip.costs->memory),
      clock_mhz_(chip.clock_mhz),
      line_bytes_(static_cast<uint64_t>(costs_.line_bytes)),
      l2_(static_cast<uint64_t>(costs_.l2_bytes) / line_bytes_, costs_.l2_starts_warm != 0) {}

double MemorySystem::cycles_for(uint64_t bytes, double gb_per_s) const {
    return static_cast<double>(bytes) * clock_mhz_ / (gb_per_s * 1000);
}

void MemorySystem::look_up(const GmAccess& access, Lookup& lookup) {
    access.region.for_each_run([&](uint64_t address, uint64_t bytes) {
        const uint64_t last = (address + bytes - 1) / line_bytes_;
        for (uint64_t line = address / line_bytes_; line <= last; ++line) {
            const LineCache::Outcome outcome = l2_.access(line, access.writes);
            ++lookup.requests;
            lookup.write_backs += outcome.wrote_back ? 1 : 0;
            if (access.writes) continue;
            ++traffic_.lines_read;
            ++(outcome.hit ? traffic_.lines_hit : lookup.misses);
        }
    });
    lookup.bytes += access.region.bytes();
    (access.writes ? traffic_.written : traffic_.read) += access.region.bytes();
}

Flight MemorySystem::begin(const GmAccesses& accesses, const Price& price, uint64_t cycle) {
    Lookup lookup;
    for (const GmAccess& access : accesses) look_up(access, lookup);
    traffic_.hbm += (lookup.misses + lookup.write_backs) * line_bytes_;

    const uint64_t chunks = std::max<uint64_t>(1, isa::divide_up(lookup.bytes, kChunkBytes));
    const double share = 1.0 / static_cast<double>(chunks);
    const double core =
        std::max<double>(price.occupancy, static_cast<double>(lookup.requests) * costs_.request);
    const double hbm = cycles_for(lookup.misses * line_bytes_, costs_.hbm_gb_per_s) +
                       cycles_for(lookup.write_backs * line_bytes_, costs_.hbm_write_gb_per_s);
    return {.cycle = static_cast<double>(cycle),
            .chunks = chunks,
            .latency = lookup.misses > 0 ? whole_cycles(costs_.hbm_latency) : 0,
            .core_cycles = core * share,
            .l2_cycles = cycles_for(lookup.bytes, costs_.l2_gb_per_s) * share,
            .hbm_cycles = hbm * share};
}

void MemorySystem::move_chunk(Flight& flight) {
    const double alone = flight.cycle + std::max({flight.core_cycles, flight.l2_cycles, flight.hbm_cycles});
    flight.cycle = std::max({alone, l2_port_.serve(flight.cycle, flight.l2_cycles),
                             hbm_port_.serve(flight.cycle, flight.hbm_cycles)});
    contended_ += flight.cycle - alone;
    --flight.chunks;
}

Traffic MemorySystem::traffic() const {
    Traffic traffic = traffic_;
    traffic.contended = static_cast<uint64_t>(contended_);
    return traffic;
}

}  // namespace aicsim::models
