#include "sim/launch/input_log.hpp"

#include <fmt/format.h>

#include "isa/numbers/values.hpp"
#include "sim/launch/inputs.hpp"

namespace aicsim::sim {
namespace {

constexpr size_t kLongestTable = 512;

// Narrow integers that a tile loads are quantised data, and steer nothing.
bool may_steer(const isa::Access& access) {
    return isa::is_integer(access.type) && (access.cached || isa::size_of(access.type) >= sizeof(int32_t));
}

int64_t integer_at(uint64_t address, isa::Type type) {
    uint64_t bits = 0;
    std::memcpy(&bits, reinterpret_cast<const void*>(address), isa::size_of(type));
    return isa::decode_integer(type, bits);
}

}  // namespace

void InputLog::on_step(const models::Step& step) {
    for (const isa::Access& access : step.instruction.accesses) {
        const isa::Region& region = access.region;
        if (step.skipped || region.space() != isa::Space::Gm || region.empty()) continue;
        if (!access.writes() && (step.uncomputed || !may_steer(access))) continue;
        Table& table = tables_[{step.core.task, gm_.owner(region.begin())}];
        if (!access.writes()) {
            note_read(access, table);
            continue;
        }
        if (table.written_end == 0) table.began_as_zero = integer_at(region.begin(), isa::Type::U8) == 0;
        table.written_begin = std::min(table.written_begin, region.begin());
        table.written_end = std::max(table.written_end, region.end());
    }
}

void InputLog::note_read(const isa::Access& access, Table& table) {
    table.is_read = true;
    if (table.is_too_long) return;
    const uint64_t width = isa::size_of(access.type);
    access.region.for_each_run([&](uint64_t begin, uint64_t bytes) {
        for (uint64_t at = begin; at + width <= begin + bytes && !table.is_too_long; at += width) {
            if (at < table.written_begin || at >= table.written_end)
                table.values.try_emplace(at, Value{access.type, integer_at(at, access.type)});
            table.is_too_long = table.values.size() > kLongestTable;
        }
    });
}

std::string InputLog::text_of(uint64_t word) const {
    return gm_.owner(word) != nullptr ? std::string(kInventedAddress) : std::to_string(word);
}

void InputLog::describe(models::TaskId task, const std::string& name, uint64_t address,
                        std::optional<isa::Type> type, Arguments& arguments) const {
    const models::Buffer* buffer = gm_.owner(address);
    if (buffer == nullptr) return;
    // Through a pointer into the middle, a kernel may also reach what lies before it.
    if (buffer->size && address == buffer->address)
        arguments.emplace_back(name + ".bytes", std::to_string(*buffer->size));
    const auto found = tables_.find({task, buffer});
    if (found == tables_.end() || !found->second.is_read) return;
    const Table& table = found->second;
    const auto first = table.values.lower_bound(address);
    if (table.is_too_long) {
        if (first != table.values.end() && (!type || type == first->second.type))
            arguments.emplace_back(name + ".fill", std::to_string(first->second.number));
        return;
    }
    if (table.began_as_zero) arguments.emplace_back(name + ".fill", "0");
    for (auto entry = first; entry != table.values.end(); ++entry) {
        const auto& [at, value] = *entry;
        const uint64_t offset = at - address;
        const uint64_t width = isa::size_of(value.type);
        if (value.number == 0 && table.began_as_zero) continue;
        const bool is_element = type == value.type && width > 1 && offset % width == 0;
        arguments.emplace_back(is_element ? fmt::format("{}[{}]", name, offset / width)
                                          : fmt::format("{}.{}@{}", name, isa::name(value.type), offset),
                               value.type == isa::Type::U64 || gm_.owner(value.number) != nullptr
                                   ? text_of(value.number)
                                   : std::to_string(value.number));
    }
}

}  // namespace aicsim::sim
