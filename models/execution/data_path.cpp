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

void DataPath::decode(const Instruction& instruction, Decoded& decoded) const {
    decoded.needs_values = run_.options.compute_values || run_.uncomputed.may_compute(instruction);
    for (const Access& access : instruction.accesses) {
        decoded.writes |= access.writes();
        if (access.region.space() == isa::Space::Gm) {
            decoded.reaches_gm = true;
            decoded.writes_gm |= access.writes();
        } else {
            decoded.is_in_bounds_on_chip &= can_touch(core_, run_.target, run_.gm, access.region);
        }
    }
    using enum Interest::Accesses;
    const auto made = decoded.writes_gm              ? WritesToGm
                      : decoded.reaches_gm           ? ToGm
                      : instruction.accesses.empty() ? None
                                                     : Any;
    decoded.observers = run_.observers.of_step(instruction.opcode, made);
}

DataPath::Plan DataPath::plan(Instruction& instruction, Decoded& decoded) {
    const bool is_in_bounds =
        decoded.is_in_bounds_on_chip &&
        (!decoded.reaches_gm || prepare_gm(instruction, decoded.needs_values)) &&
        (!instruction.add_indexed_accesses || add_indexed_accesses(instruction, decoded));
    const bool runs = is_in_bounds || prepare_overrun(instruction);
    const bool computes =
        runs && (run_.options.compute_values || instruction.accesses.empty() || admit(instruction, decoded));
    return {is_in_bounds, runs, computes};
}

bool DataPath::prepare_gm(const Instruction& instruction, bool with_values) const {
    return std::ranges::all_of(instruction.accesses, [&](const Access& access) {
        return access.region.space() != isa::Space::Gm ||
               run_.gm.prepare(access.region, access.type, with_values);
    });
}

bool DataPath::admit(const Instruction& instruction, Decoded& decoded) {
    Uncomputed& uncomputed = run_.uncomputed;
    if (decoded.needs_values) return uncomputed.admit(core_, instruction);
    if (std::exchange(decoded.uncomputed_version, uncomputed.version()) != uncomputed.version() ||
        decoded.writes_gm)
        uncomputed.skip(core_, instruction);
    return false;
}

void DataPath::execute(const Instruction& instruction, const isa::Memory& memory) {
    if (instruction.gm_shift == 0) return instruction.execute(memory);
    isa::Memory shifted = memory;
    shifted.attach(isa::Space::Gm, memory.at(isa::Space::Gm, instruction.gm_shift));
    shifted.streams = std::min(instruction.gm_shift, -instruction.gm_shift) > kHostCacheBytes;
    instruction.execute(shifted);
}

[[gnu::noinline]] bool DataPath::add_indexed_accesses(Instruction& instruction, Decoded& decoded) {
    const size_t declared = instruction.accesses.size();
    const bool lacks_indices = !run_.options.compute_values && run_.uncomputed.feeds(core_, instruction);
    if (lacks_indices) run_.uncomputed.miss(instruction);
    instruction.add_indexed_accesses(core_.memory, instruction);
    const bool fits =
        prepare({instruction.accesses.data() + declared, instruction.accesses.size() - declared});
    // Where made-up indices point says nothing about the kernel.
    if (lacks_indices) {
        while (instruction.accesses.size() > declared) instruction.accesses.pop_back();
        instruction.propagate = nullptr;
        if (!fits) instruction.execute = [](const isa::Memory&) {};
    }
    decode(instruction, decoded);
    decoded.has_signals = true;
    return fits || lacks_indices;
}

bool DataPath::prepare(std::span<const Access> accesses, bool with_values) const {
    return std::ranges::all_of(accesses, [&](const Access& access) {
        return access.region.space() == isa::Space::Gm
                   ? run_.gm.prepare(access.region, access.type, with_values)
                   : can_touch(core_, run_.target, run_.gm, access.region);
    });
}

[[gnu::noinline]] bool DataPath::prepare_overrun(const Instruction& instruction) const {
    // A gather's or scatter's accesses may not all be known yet.
    if (instruction.add_indexed_accesses) return false;
    GlobalMemory& gm = run_.gm;
    const bool runs = std::ranges::all_of(instruction.accesses, [&](const Access& access) {
        return can_touch(core_, run_.target, gm, access.region) || strays_a_little(gm, access.region);
    });
    if (!runs) return false;
    for (const Access& access : instruction.accesses) {
        if (access.region.space() == isa::Space::Gm) gm.touch(access.region, access.type);
    }
    return true;
}

}  // namespace aicsim::models
