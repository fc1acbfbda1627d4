#include "sim/history/scattered_accesses.hpp"

#include <bit>

namespace aicsim::sim {
namespace {

constexpr size_t kMostAtOneAddress = 4;

// Each class holds lengths up to four times those of the one before.
size_t class_of(const isa::Region& region) {
    return static_cast<size_t>(std::bit_width(region.run_bytes() - 1) + 1) / 2;
}

uint64_t longest_of(size_t length_class) {
    return uint64_t{1} << 2 * length_class;
}

uint64_t page_of(uint64_t address, size_t length_class) {
    return address >> (2 * length_class + 6);
}

uint64_t traits_of(const PastAccess& access) {
    return isa::index_of(access.pipe) << 32U | isa::index_of(access.kind) << 24U |
           isa::index_of(access.role) << 16U | static_cast<uint8_t>(access.operand) << 8U |
           (access.instruction.hidden ? 1U : 0U);
}

}  // namespace

bool ScatteredAccesses::has_room_for(const Footprint& footprint) const {
    const isa::Region& region = footprint.region;
    const size_t length_class = class_of(region);
    if (!region.dimensions().empty() || length_class >= kLengthClasses) return false;
    const Pages& pages = pages_[footprint.written ? 1 : 0][length_class];
    const auto page = pages.find(page_of(region.begin(), length_class));
    return page == pages.end() ||
           std::ranges::equal_range(page->second, region.begin(), {}, &Record::address).size() <
               kMostAtOneAddress;
}

[[gnu::noinline]] void ScatteredAccesses::remember(const isa::Region& region, bool written,
                                                   const PastAccess& access) {
    const auto [known, is_new] = model_numbers_.try_emplace(
        {access.actor, access.instruction.site, region.run_bytes(), traits_of(access)}, models_.size());
    if (is_new) models_.push_back({region.run_bytes(), access});
    const Record record{region.begin(), access.order, access.epoch, known->second};

    const size_t length_class = class_of(region);
    std::vector<Record>& page = pages_[written ? 1 : 0][length_class][page_of(record.address, length_class)];
    const auto here = std::ranges::equal_range(page, record.address, {}, &Record::address);
    if (const auto earlier = std::ranges::find(here, record.model, &Record::model); earlier != here.end()) {
        *earlier = record;
    } else {
        page.insert(here.end(), record);
    }
}

[[gnu::noinline]] const std::vector<RecalledAccess>& ScatteredAccesses::conflicts_of(
    const Footprint& footprint, const models::Clock& start) {
    conflicts_.clear();
    for (size_t length_class = 0; length_class < kLengthClasses; ++length_class) {
        collect(pages_[1][length_class], length_class, footprint.region, true, start);
        if (footprint.written) collect(pages_[0][length_class], length_class, footprint.region, false, start);
    }
    return conflicts_;
}

void ScatteredAccesses::collect(const Pages& pages, size_t length_class, const isa::Region& region,
                                bool written, const models::Clock& start) {
    const auto earliest = [&](uint64_t address) {
        return address - std::min(address, longest_of(length_class) - 1);
    };
    if (pages.empty() || page_of(region.end(), length_class) < pages.begin()->first ||
        page_of(earliest(region.begin()), length_class) > pages.rbegin()->first)
        return;
    region.for_each_run([&](uint64_t address, uint64_t bytes) {
        const uint64_t last_page = page_of(address + bytes - 1, length_class);
        for (auto page = pages.lower_bound(page_of(earliest(address), length_class));
             page != pages.end() && page->first <= last_page; ++page) {
            auto record = std::ranges::lower_bound(page->second, earliest(address), {}, &Record::address);
            for (; record != page->second.end() && record->address < address + bytes; ++record) {
                const auto& [length, access] = models_[record->model];
                if (record->address + length <= address ||
                    start.covers(access.actor, access.pipe, record->epoch))
                    continue;
                RecalledAccess& found = conflicts_.emplace_back(
                    RecalledAccess{{{isa::Space::Gm, record->address, length}, written}, access});
                found.access.order = record->order;
                found.access.epoch = record->epoch;
            }
        }
    });
}

}  // namespace aicsim::sim
