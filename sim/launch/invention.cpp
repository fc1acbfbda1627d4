#include "sim/launch/invention.hpp"

#include <fmt/format.h>

#include <cstring>

#include "isa/numbers/runs.hpp"

namespace aicsim::sim {
namespace {

using Field = InputKey::Field;

constexpr size_t kPageBytes = 4096;

uint64_t scramble(uint64_t value) {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    value = (value + 1) * kGoldenRatio;
    value = (value ^ (value >> 29U)) * kGoldenRatio;
    return value >> 32U;
}

// Two pages of floats, of which each page of a buffer is some window.
const std::vector<std::byte>& float_pattern(isa::Type type) {
    static std::map<isa::Type, std::vector<std::byte>> patterns;
    std::vector<std::byte>& pattern = patterns[type];
    if (!pattern.empty()) return pattern;
    pattern.resize(2 * kPageBytes);
    const auto bits = static_cast<size_t>(isa::bits_of(type));
    const uint64_t levels = bits >= 8 ? 64 : 2;
    for (size_t i = 0; i < pattern.size() * 8 / bits; ++i) {
        const double value = static_cast<double>(1 + scramble(i) % levels) / static_cast<double>(levels);
        isa::store_element(type, pattern.data(), i, isa::encode_float(type, value));
    }
    return pattern;
}

void fill_with_pattern(size_t slot, isa::Type type, uint64_t offset, std::span<std::byte> bytes) {
    const std::vector<std::byte>& pattern = float_pattern(type);
    for (size_t done = 0; done < bytes.size(); done += kPageBytes) {
        const size_t window = scramble(scramble(slot) + offset + done) % (kPageBytes / 8) * 8;
        std::memcpy(&bytes[done], &pattern[window], std::min(kPageBytes, bytes.size() - done));
    }
}

// An untyped buffer shows its type only now, so its numbers could not be checked before.
uint64_t checked_bits(const Number& number, isa::Type type) {
    if (!number.integer && !number.fits(type)) {
        throw isa::Unsupported(fmt::format("a buffer of {} cannot hold {}", isa::name(type), number.text));
    }
    return number.bits(type);
}

void fill_with_sequence(const Inputs& inputs, size_t slot, isa::Type type, int64_t first,
                        std::span<std::byte> bytes) {
    const size_t count = bytes.size() * 8 / isa::bits_of(type);
    const Number* given = inputs.find({slot, Field::Fill});
    const Number start = given != nullptr ? *given : Number::of(inputs.integer({slot, Field::Fill}));
    const uint64_t start_bits = checked_bits(start, type);
    const auto step = static_cast<uint64_t>(inputs.integer({slot, Field::Step}));
    if (step == 0 && isa::bits_of(type) >= 8) return isa::fill_run(type, bytes.data(), start_bits, count);
    for (size_t i = 0; i < count; ++i) {
        const uint64_t rise = step * (first + i);
        const uint64_t bits =
            isa::is_float(type)
                ? isa::encode_float(type, start.real + static_cast<double>(static_cast<int64_t>(rise)))
                : start_bits + rise;
        isa::store_element(type, bytes.data(), i, bits);
    }
}

// The part of a number at `place` that falls within the bytes at `offset`.
void overlay(uint64_t place, uint64_t bits, size_t width, uint64_t offset, std::span<std::byte> bytes) {
    for (size_t i = 0; i < width; ++i) {
        if (place + i - offset < bytes.size())
            bytes[place + i - offset] = static_cast<std::byte>(bits >> 8 * i);
    }
}

void overlay_members(const Inputs& inputs, size_t slot, uint64_t offset, std::span<std::byte> bytes) {
    const auto last = inputs.numbers.lower_bound({slot, Field::Bytes});
    for (auto at = inputs.numbers.upper_bound({slot, Field::Element, UINT64_MAX}); at != last; ++at) {
        const InputKey& key = at->first;
        overlay(key.index, at->second.bits(key.type), isa::size_of(key.type), offset, bytes);
    }
}

}  // namespace

void place_addresses(const Inputs& inputs, size_t slot, uint64_t offset, std::span<std::byte> bytes,
                     const std::function<uint64_t(const InputKey&)>& address_of) {
    for (const InputKey& key : inputs.addresses) {
        if (key.slot != slot || key.field == Field::Value) continue;
        const uint64_t place = key.field == Field::Element ? key.index * sizeof(uint64_t) : key.index;
        overlay(place, address_of(key), sizeof(uint64_t), offset, bytes);
    }
}

void invent_bytes(const Inputs& inputs, size_t slot, isa::Type type, uint64_t offset,
                  std::span<std::byte> bytes) {
    const int64_t first = static_cast<int64_t>(offset) * 8 / isa::bits_of(type);
    const bool is_described =
        inputs.find({slot, Field::Fill}) != nullptr || inputs.find({slot, Field::Step}) != nullptr;
    if (isa::is_float(type) && !is_described) {
        fill_with_pattern(slot, type, offset, bytes);
    } else {
        fill_with_sequence(inputs, slot, type, first, bytes);
    }
    if (first < 0) return;
    const uint64_t end = first + bytes.size() * 8 / isa::bits_of(type);
    const auto last = inputs.numbers.lower_bound({slot, Field::Element, end});
    for (auto at = inputs.numbers.lower_bound({slot, Field::Element, static_cast<uint64_t>(first)});
         at != last; ++at) {
        isa::store_element(type, bytes.data(), at->first.index - first, checked_bits(at->second, type));
    }
    overlay_members(inputs, slot, offset, bytes);
}

void fill_struct(const Inputs& inputs, size_t slot, std::span<const std::byte> contents, uint64_t offset,
                 std::span<std::byte> bytes) {
    for (size_t i = 0; i < bytes.size(); ++i)
        bytes[i] = offset + i < contents.size() ? contents[offset + i] : std::byte{};
    overlay_members(inputs, slot, offset, bytes);
}

}  // namespace aicsim::sim
