#include "models/timing/l2_directory.hpp"

#include <algorithm>
#include <bit>

namespace aicsim::models {
namespace {

constexpr uint64_t kSectorBytes = 128;
constexpr uint64_t kSectorsInFlight = 4096;

}  // namespace

L2Directory::L2Directory(const Costs::Memory& costs)
    : costs_(costs),
      line_bytes_(costs_.line_bytes),
      fill_bytes_(std::clamp(costs_.fill_bytes, isa::divide_up(costs_.line_bytes, LineCache::kMostParts),
                             costs_.line_bytes)),
      all_parts_(parts_of(0, costs_.line_bytes)),
      l2_(costs_.l2_bytes / costs_.line_bytes, costs_.l2_starts_warm),
      in_flight_(kSectorsInFlight, false) {}

LineCache::Parts L2Directory::parts_of(uint64_t offset, uint64_t bytes) const {
    return static_cast<LineCache::Parts>((2U << fill_bytes_.quotient(offset + bytes - 1)) -
                                         (1U << fill_bytes_.quotient(offset)));
}

// For `count` whole lines, or for a part of one.
template <L2Directory::Use kUse>
void L2Directory::request(uint64_t line, uint64_t count, uint64_t offset, uint64_t bytes, Lookup& lookup) {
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

template <L2Directory::Use kUse>
void L2Directory::look_up_burst(uint64_t address, uint64_t bytes, Lookup& lookup) {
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

[[gnu::noinline, gnu::flatten]] void L2Directory::look_up(const GmTransfer::Access& access, Lookup& total) {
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

Lookup L2Directory::look_up(const GmTransfer& transfer) {
    Lookup lookup;
    for (const GmTransfer::Access& access : transfer.accesses) look_up(access, lookup);
    traffic_.lines_read += lookup.lines;
    traffic_.lines_hit += lookup.lines - lookup.misses;
    traffic_.hbm += lookup.hbm_bytes();
    traffic_.bursts += lookup.bursts;
    traffic_.unaligned_bursts += lookup.unaligned_bursts;
    return lookup;
}

}  // namespace aicsim::models
