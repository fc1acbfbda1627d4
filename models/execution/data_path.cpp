#include "models/execution/data_path.hpp"

#include "models/execution/reach.hpp"

namespace aicsim::models {
namespace {

using isa::Access;
using isa::Instruction;

constexpr uint64_t kFarthestOverrun = uint64_t{1} << 20U;
constexpr uint64_t kHostCacheBytes = uint64_t{16} << 20U;

bool strays_a_little(const GlobalMemory& gm, const isa::Region& region) {
    const Buffer* buffer = region.space() == isa::Space::Gm ? gm.owner(region.begin()) : nullptr;
    if (buffer == nullptr || !buffer->size) return false;
    return region.begin() + kFarthestOverrun >= buffer->address &&
           region.end() <= buffer->address + *buffer->size + kFarthestOverrun &&
           gm.is_mapped(region.begin(), region.end() - region.begin());
}

}  // namespace

DataPath::Plan DataPath::plan(Instruction& instruction) {
    const bool is_in_bounds = prepare_accesses(instruction);
    const bool runs = is_in_bounds || prepare_overrun(instruction);
    const bool computes = runs && (fabric_.launch.compute_values || instruction.accesses.empty() ||
                                   fabric_.uncomputed.admit(core_, instruction));
    return {is_in_bounds, runs, computes};
}

bool DataPath::plan_repeats(Repeat& repeat) const {
    repeat.needs_values = fabric_.launch.compute_values || Uncomputed::is_worth_computing(repeat.instruction);
    for (const Access& access : repeat.instruction.accesses) {
        if (access.region.space() == isa::Space::Gm) {
            repeat.reaches_gm = true;
            repeat.writes_gm |= access.writes();
        } else if (!can_touch(core_, fabric_.target, fabric_.gm, access.region)) {
            return false;
        }
    }
    return true;
}

bool DataPath::prepare_gm(const Repeat& repeat) const {
    return std::ranges::all_of(repeat.instruction.accesses, [&](const Access& access) {
        return access.region.space() != isa::Space::Gm ||
               fabric_.gm.prepare(access.region, access.type, repeat.needs_values);
    });
}

bool DataPath::computes(Repeat& repeat) {
    if (fabric_.launch.compute_values) return true;
    Uncomputed& uncomputed = fabric_.uncomputed;
    if (repeat.needs_values) return uncomputed.admit(core_, repeat.instruction);
    if (std::exchange(repeat.uncomputed_version, uncomputed.version()) != uncomputed.version() ||
        repeat.writes_gm)
        uncomputed.skip(core_, repeat.instruction);
    return false;
}

void DataPath::execute(const Instruction& instruction) const {
    if (instruction.gm_shift == 0) return instruction.execute(core_.memory);
    isa::Memory shifted = core_.memory;
    shifted.attach(isa::Space::Gm, core_.memory.at(isa::Space::Gm, instruction.gm_shift));
    shifted.streams = std::min(instruction.gm_shift, -instruction.gm_shift) > kHostCacheBytes;
    instruction.execute(shifted);
}

bool DataPath::prepare_accesses(Instruction& instruction) {
    const size_t declared = instruction.accesses.size();
    const bool with_values = fabric_.launch.compute_values || Uncomputed::is_worth_computing(instruction);
    if (!prepare({instruction.accesses.data(), declared}, with_values)) return false;
    if (!instruction.add_indexed_accesses) return true;
    if (!fabric_.launch.compute_values && fabric_.uncomputed.feeds(core_, instruction))
        Uncomputed::refuse(instruction);
    instruction.add_indexed_accesses(core_.memory, instruction);
    return prepare({instruction.accesses.data() + declared, instruction.accesses.size() - declared});
}

bool DataPath::prepare(std::span<const Access> accesses, bool with_values) const {
    return std::ranges::all_of(accesses, [&](const Access& access) {
        return access.region.space() == isa::Space::Gm
                   ? fabric_.gm.prepare(access.region, access.type, with_values)
                   : can_touch(core_, fabric_.target, fabric_.gm, access.region);
    });
}

[[gnu::noinline]] bool DataPath::prepare_overrun(const Instruction& instruction) const {
    // A gather's or scatter's accesses may not all be known yet.
    if (instruction.add_indexed_accesses) return false;
    GlobalMemory& gm = fabric_.gm;
    const bool runs = std::ranges::all_of(instruction.accesses, [&](const Access& access) {
        return can_touch(core_, fabric_.target, gm, access.region) || strays_a_little(gm, access.region);
    });
    if (!runs) return false;
    for (const Access& access : instruction.accesses) {
        if (access.region.space() == isa::Space::Gm) gm.touch(access.region, access.type);
    }
    return true;
}

}  // namespace aicsim::models
