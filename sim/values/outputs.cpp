#include "sim/values/outputs.hpp"

#include <cstring>

#include "isa/numbers/values.hpp"
#include "sim/values/element_text.hpp"

namespace aicsim::sim {
namespace {

constexpr int kTypedStoresOfASite = 64;

const std::byte* bytes_at(uint64_t address) {
    return reinterpret_cast<const std::byte*>(address);
}

}  // namespace

void Outputs::on_step(const models::Step& step) {
    for (const isa::Access& access : step.instruction.accesses) {
        const isa::Region& region = access.region;
        if (step.skipped || region.space() != isa::Space::Gm || region.empty()) continue;
        const uint64_t extent = region.end() - region.begin();
        touched_.add(region.begin(), extent);
        if (!access.writes()) {
            if (written_.has_any(region.begin(), extent)) read_back_.add(region.begin(), extent);
            continue;
        }
        read_back_.remove(region);
        region.for_each_run([&](uint64_t address, uint64_t bytes) { written_.add(address, bytes); });
        if (stores_[step.instruction.site]++ < kTypedStoresOfASite) types_.emplace_back(region, access.type);
    }
}

void Outputs::keep(const models::GlobalMemory& gm) {
    written_.for_each_run([&](uint64_t address, uint64_t bytes) {
        if (gm.is_mapped(address, bytes))
            kept_.push_back({address, {bytes_at(address), bytes_at(address + bytes)}});
    });
}

// That of the nearest store before it. A plain pointer's store shows only its width.
isa::Type Outputs::type_at(uint64_t address, const models::Buffer& buffer) const {
    const std::pair<isa::Region, isa::Type>* nearest = nullptr;
    for (const auto& store : types_) {
        const uint64_t begin = store.first.begin();
        if (begin <= address && (nearest == nullptr || begin >= nearest->first.begin())) nearest = &store;
    }
    const isa::Type type = nearest != nullptr ? nearest->second : isa::Type::U8;
    const bool is_declared =
        buffer.type && !isa::is_float(type) && isa::size_of(*buffer.type) >= isa::size_of(type);
    const isa::Type chosen = is_declared ? *buffer.type : type;
    return isa::bits_of(chosen) < 8 ? isa::Type::U8 : chosen;
}

Outputs::Change Outputs::compare(const models::GlobalMemory& gm) const {
    Change change;
    RaceWitness& witness = change.witness;
    const models::Buffer* shown = nullptr;
    bool shows_workspace = false;
    isa::Type type = isa::Type::U8;
    for (const auto& [address, before] : kept_) {
        if (!gm.is_mapped(address, before.size())) continue;
        const std::byte* now = bytes_at(address);
        const size_t first =
            std::ranges::mismatch(before, std::span(now, before.size())).in1 - before.begin();
        if (first == before.size()) continue;
        const models::Buffer& buffer = *gm.owner(address);
        // What the kernel reads again may be its workspace, so a result that it only writes says more.
        const bool is_workspace = read_back_.has_any(address + first, 1);
        if (shown == nullptr || (shows_workspace && !is_workspace)) {
            shown = &buffer;
            shows_workspace = is_workspace;
            type = type_at(address + first, buffer);
            if (isa::size_of(type) > before.size() - first / isa::size_of(type) * isa::size_of(type))
                type = isa::Type::U8;
            const size_t at = first / isa::size_of(type) * isa::size_of(type);
            witness = {.changes_output = true,
                       .buffer = buffer.name,
                       .index = static_cast<int64_t>(address + at - buffer.address) /
                                static_cast<int64_t>(isa::size_of(type)),
                       .intended = {element_text(type, &before[at])},
                       .got = {element_text(type, now + at)}};
        }
        const size_t width = isa::size_of(type);
        for (size_t at = 0; shown == &buffer && at + width <= before.size(); at += width)
            witness.elements += std::memcmp(&before[at], now + at, width) != 0 ? 1 : 0;
    }
    if (shown == nullptr || shown->size) return change;
    bool reaches_before = false;
    touched_.for_each_run([&](uint64_t address, uint64_t bytes) {
        if (gm.owner(address) != shown) return;
        reaches_before |= address < shown->address;
        change.bytes_to_save = reaches_before ? 0 : address + bytes - shown->address;
    });
    return change;
}

}  // namespace aicsim::sim
