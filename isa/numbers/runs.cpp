#include "isa/numbers/runs.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "isa/numbers/simd.hpp"

namespace aicsim::isa {
namespace {

template <class Narrow>
void widen_integers(const std::byte* from, int64_t* to, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        Narrow value;
        std::memcpy(&value, from + i * sizeof value, sizeof value);
        to[i] = value;  // NOLINT(bugprone-signed-char-misuse): int8 is a number here
    }
}

template <class Narrow>
void narrow_integers(const int64_t* from, std::byte* to, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        const auto value = static_cast<Narrow>(from[i]);
        std::memcpy(to + i * sizeof value, &value, sizeof value);
    }
}

void convert_integers(Type to, std::byte* dst, Type from, const std::byte* src, size_t count,
                      Overflow overflow) {
    const int64_t lowest = decode_integer(to, lowest_value(to));
    const auto highest = static_cast<int64_t>(highest_value(to == Type::U64 ? Type::I64 : to));
    Chunk<int64_t> wide;
    for (size_t first = 0; first < count; first += kChunk) {
        const size_t size = std::min(kChunk, count - first);
        load_chunk(from, src, first, size, wide);
        for (size_t i = 0; overflow == Overflow::Saturate && i < size; ++i)
            wide[i] = std::clamp(wide[i], lowest, highest);
        narrow(to, wide.data(), dst + first * size_of(to), size);
    }
}

// A type that makes the first of two faster conversions lose nothing.
std::optional<Type> waypoint(Type to, Type from, Overflow overflow) {
    // What a float cannot hold of an int32 is too large for a half in any case.
    if (from == Type::I32 && to == Type::F16) return Type::F32;
    if (is_short_integer(from) && is_float(to) && bits_of(to) >= 8)
        return to == Type::F32 ? Type::I32 : Type::F32;
    if ((from == Type::F16 || from == Type::BF16) && to != Type::F32 && bits_of(to) >= 8) return Type::F32;
    if (from == Type::F32 && is_short_integer(to) && overflow == Overflow::Saturate) return Type::I32;
    return std::nullopt;
}

bool convert_in_two_steps(Type to, std::byte* dst, Type from, const std::byte* src, size_t count,
                          Rounding rounding, Overflow overflow) {
    const std::optional<Type> through = waypoint(to, from, overflow);
    if (!through) return false;
    std::array<std::byte, kChunk * sizeof(float)> wide;
    for (size_t first = 0; first < count; first += kChunk) {
        const size_t size = std::min(kChunk, count - first);
        convert_run(*through, wide.data(), from, src + first * size_of(from), size, rounding,
                    through == Type::I32 ? overflow : Overflow::Natural);
        convert_run(to, dst + first * size_of(to), *through, wide.data(), size, rounding, overflow);
    }
    return true;
}

}  // namespace

void widen(Type type, const std::byte* from, float* to, size_t count) {
    convert_run(Type::F32, reinterpret_cast<std::byte*>(to), type, from, count);
}

void narrow(Type type, const float* from, std::byte* to, size_t count) {
    convert_run(type, to, Type::F32, reinterpret_cast<const std::byte*>(from), count);
}

void widen(Type type, const std::byte* from, int64_t* to, size_t count) {
    switch (type) {
        case Type::I8:
            return widen_integers<int8_t>(from, to, count);
        case Type::U8:
            return widen_integers<uint8_t>(from, to, count);
        case Type::I16:
            return widen_integers<int16_t>(from, to, count);
        case Type::U16:
            return widen_integers<uint16_t>(from, to, count);
        case Type::I32:
            return widen_integers<int32_t>(from, to, count);
        case Type::U32:
            return widen_integers<uint32_t>(from, to, count);
        default:
            for (size_t i = 0; i < count; ++i) to[i] = decode_integer(type, load_element(type, from, i));
    }
}

void narrow(Type type, const int64_t* from, std::byte* to, size_t count) {
    switch (bits_of(type)) {
        case 8:
            return narrow_integers<uint8_t>(from, to, count);
        case 16:
            return narrow_integers<uint16_t>(from, to, count);
        case 32:
            return narrow_integers<uint32_t>(from, to, count);
        default:
            for (size_t i = 0; i < count; ++i) store_element(type, to, i, static_cast<uint64_t>(from[i]));
    }
}

void convert_run(Type to, std::byte* dst, Type from, const std::byte* src, size_t count, Rounding rounding,
                 Overflow overflow) {
    if (simd::convert(to, dst, from, src, count, rounding, overflow)) return;
    if (is_integer(to) && is_integer(from) && to != Type::Bool)
        return convert_integers(to, dst, from, src, count, overflow);
    if (convert_in_two_steps(to, dst, from, src, count, rounding, overflow)) return;
    for (size_t i = 0; i < count; ++i) {
        store_element(to, dst, i, convert_value(to, from, load_element(from, src, i), rounding, overflow));
    }
}

void round_run(std::byte* dst, const std::byte* src, size_t count, Rounding rounding) {
    for (size_t i = 0; i < count; ++i) {
        const double whole =
            round_to_integer(decode_float(Type::F32, load_element(Type::F32, src, i)), rounding);
        store_element(Type::F32, dst, i, encode_float(Type::F32, whole));
    }
}

void fill_run(Type type, std::byte* dst, uint64_t bits, size_t count) {
    const size_t size = size_of(type);
    for (size_t width = size; width < sizeof bits; width *= 2) {
        bits = (bits & ~(~uint64_t{0} << (8 * width))) | bits << (8 * width);
    }
    const size_t total = count * size;
    size_t done = 0;
    for (; done + sizeof bits <= std::min<size_t>(total, kRepeatBytes); done += sizeof bits) {
        std::memcpy(dst + done, &bits, sizeof bits);
    }
    if (done == 0) {
        std::memcpy(dst, &bits, total);
        return;
    }
    for (; done < total; done *= 2) std::memcpy(dst + done, dst, std::min(done, total - done));
}

}  // namespace aicsim::isa
