#include "models/timing/memory_system.hpp"

#include <algorithm>
#include <bit>

namespace aicsim::models {
namespace {

constexpr uint64_t kChunkBytes = 16384;
constexpr uint64_t kSectorBytes = 128;
constexpr uint64_t kSectorsInFlight = 4096;

double real(uint64_t count) {
    // Signed numbers convert in one instruction.
    return static_cast<double>(static_cast<int64_t>(count));
}

}  // namespace

MemorySystem::MemorySystem(const Chip& chip, Timeline* timeline)
    : costs_(chip.costs->memory),
      clock_mhz_(chip.clock_mhz),
      line_bytes_(costs_.line_bytes),
      fill_bytes_(std::clamp(costs_.fill_bytes, isa::divide_up(costs_.line_bytes, LineCache::kMostParts),
                             costs_.line_bytes)),
      all_parts_(parts_of(0, costs_.line_bytes)),
      l2_(costs_.l2_bytes / costs_.line_bytes, costs_.l2_starts_warm),
      in_flight_(kSectorsInFlight, false) {
    if (timeline == nullptr) return;
    gm_gauge_.emplace(Counter(*timeline, {}, "GM GB/s"), clock_mhz_);
    hbm_gauge_.emplace(Counter(*timeline, {}, "HBM GB/s"), clock_mhz_);
}

double MemorySystem::cycles_for(double bytes, double gb_per_s) const {
    return bytes * clock_mhz_ / (gb_per_s * 1000);
}

LineCache::Parts MemorySystem::parts_of(uint64_t offset, uint64_t bytes) const {
    return static_cast<LineCache::Parts>((2U << fill_bytes_.quotient(offset + bytes - 1)) -
                                         (1U << fill_bytes_.quotient(offset)));
}

// For `count` whole lines, or for a part of one.
template <MemorySystem::Use kUse>
void MemorySystem::request(uint64_t line, uint64_t count, uint64_t offset, uint64_t bytes, Lookup& lookup) {
    if (kUse != Use::Write) lookup.lines += count;
    if constexpr (kUse == Use::ReadPastL2) {
        lookup.misses += count;
        lookup.missed_bytes += count * isa::round_up(bytes, kSectorBytes);
        for (const uint64_t end = line + count; line < end; ++line) {
            const uint64_t sector = (line * line_bytes_.value() + offset) / kSectorBytes;
            lookup.repeated_misses += 1 - in_flight_.access(sector, false).missed_lines;
        }
        return;
    }
    const LineCache::Parts parts = bytes == line_bytes_.value() ? all_parts_ : parts_of(offset, bytes);
    const LineCache::Outcome outcome = l2_.access(line, kUse == Use::Write, parts, count);
    lookup.written_back_bytes += outcome.written_back * line_bytes_.value();
    if (kUse == Use::Write) return;
    lookup.misses += outcome.missed_lines;
    lookup.missed_bytes += outcome.missed_parts * fill_bytes_.value();
}

template <MemorySystem::Use kUse>
void MemorySystem::look_up_burst(uint64_t address, uint64_t bytes, Lookup& lookup) {
    if (lookup.bursts++ > 0 && !(fill_bytes_.divides(address) && fill_bytes_.divides(bytes)))
        ++lookup.partial_bursts;
    const uint64_t misses_before = lookup.misses;
    uint64_t line = line_bytes_.quotient(address);
    for (uint64_t offset = address - line * line_bytes_.value(), rest = bytes; rest > 0; offset = 0) {
        const uint64_t part = std::min(rest, line_bytes_.value() - offset);
        const uint64_t count = part == line_bytes_.value() ? line_bytes_.quotient(rest) : 1;
        request<kUse>(line, count, offset, part, lookup);
        line += count;
        rest -= count * part;
    }
    // It touches more sectors than its length needs.
    if (lookup.misses > misses_before &&
        isa::divide_up(address + bytes, kSectorBytes) - address / kSectorBytes >
            isa::divide_up(bytes, kSectorBytes))
        ++lookup.unaligned_bursts;
}

[[gnu::noinline, gnu::flatten]] void MemorySystem::look_up(const GmTransfer::Access& access, Lookup& total) {
    // Rows of a matrix lie too far apart for the host to foresee them.
    if (!access.region.dimensions().empty())
        access.region.for_each_run(
            [&](uint64_t at, uint64_t /*bytes*/) { l2_.prefetch(line_bytes_.quotient(at)); });
    // A copy can stay in registers.
    Lookup lookup = total;
    if (access.writes) {
        access.region.for_each_run(
            [&](uint64_t at, uint64_t bytes) { look_up_burst<Use::Write>(at, bytes, lookup); });
    } else if (costs_.reads_bypass_l2) {
        access.region.for_each_run(
            [&](uint64_t at, uint64_t bytes) { look_up_burst<Use::ReadPastL2>(at, bytes, lookup); });
    } else {
        access.region.for_each_run(
            [&](uint64_t at, uint64_t bytes) { look_up_burst<Use::Read>(at, bytes, lookup); });
    }
    lookup.bytes += access.region.bytes();
    total = lookup;
    (access.writes ? traffic_.written : traffic_.read) += access.region.bytes();
}

double MemorySystem::core_cycles(const Lookup& lookup, const Price& price, isa::CoreKind core) const {
    const double streaming = price.occupancy + real(lookup.partial_bursts) * costs_.burst;
    // A core has only so many misses outstanding.
    const double miss = core == isa::CoreKind::Cube ? costs_.cube_miss : costs_.vector_miss;
    return std::max(streaming, real(lookup.misses) * miss);
}

double MemorySystem::hbm_cycles(const Lookup& lookup) const {
    const double read = real(lookup.missed_bytes) + real(lookup.unaligned_bursts) * costs_.unaligned_bytes;
    return cycles_for(read, costs_.hbm_gb_per_s) +
           cycles_for(real(lookup.written_back_bytes), costs_.hbm_write_gb_per_s) +
           real(lookup.repeated_misses) * costs_.same_address;
}

Flight MemorySystem::begin(const GmTransfer& transfer, const Price& price, uint64_t cycle) {
    Lookup lookup;
    for (const GmTransfer::Access& access : transfer.accesses) look_up(access, lookup);
    const uint64_t hbm_bytes = lookup.missed_bytes + lookup.written_back_bytes;
    traffic_.lines_read += lookup.lines;
    traffic_.lines_hit += lookup.lines - lookup.misses;
    traffic_.hbm += hbm_bytes;
    traffic_.bursts += lookup.bursts;
    traffic_.unaligned_bursts += lookup.unaligned_bursts;

    const uint64_t chunks = isa::divide_up(lookup.bytes, kChunkBytes);
    const double share = 1 / real(chunks);
    return {.cycle = real(cycle),
            .chunks = chunks,
            .latency = lookup.misses > 0 ? whole_cycles(costs_.hbm_latency) : 0,
            .core_cycles = core_cycles(lookup, price, transfer.core) * share,
            .l2_cycles = cycles_for(real(lookup.bytes), costs_.l2_gb_per_s) * share,
            .hbm_cycles = hbm_cycles(lookup) * share,
            .bytes = real(lookup.bytes) * share,
            .hbm_bytes = real(hbm_bytes) * share};
}

void MemorySystem::move_chunk(Flight& flight, const L1Bank* bank) {
    const double begin = flight.cycle;
    const double alone = begin + std::max({flight.core_cycles, flight.l2_cycles, flight.hbm_cycles});
    flight.cycle =
        std::max({alone, l2_port_.serve(begin, flight.l2_cycles), hbm_port_.serve(begin, flight.hbm_cycles)});
    if (bank != nullptr) {
        const double written = begin + bank->write_cycles(begin, flight.core_cycles, costs_.l1_conflict);
        traffic_.l1_conflict_cycles += std::max(0.0, written - flight.cycle);
        flight.cycle = std::max(flight.cycle, written);
    }

    --flight.chunks;
    if (gm_gauge_) gm_gauge_->add(begin, flight.cycle, flight.bytes);
    if (hbm_gauge_) hbm_gauge_->add(begin, flight.cycle, flight.hbm_bytes);
}

Traffic MemorySystem::finish() {
    if (gm_gauge_) gm_gauge_->finish();
    if (hbm_gauge_) hbm_gauge_->finish();

    return traffic_;
}

}  // namespace aicsim::models
