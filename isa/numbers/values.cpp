#include "isa/numbers/values.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace aicsim::isa {
namespace {

bool has_sign(Type type) {
    return is_signed_integer(type) || type == Type::PackedI4;
}

uint64_t all_ones(Type type) {
    return ~uint64_t{0} >> (64 - bits_of(type));
}

uint64_t encode_integer(Type type, int64_t value, Overflow overflow) {
    if (type == Type::Bool) return value != 0 ? 1 : 0;
    if (overflow == Overflow::Saturate) {
        value = std::max(value, decode_integer(type, lowest_value(type)));
        if (bits_of(type) < 64) value = std::min(value, static_cast<int64_t>(highest_value(type)));
    }
    return static_cast<uint64_t>(value) & all_ones(type);
}

int64_t saturate_to_int64(double whole) {
    if (std::isnan(whole)) return 0;
    if (whole >= 0x1p63) return std::numeric_limits<int64_t>::max();
    return static_cast<int64_t>(std::max(whole, -0x1p63));
}

// Bits that do not fit a double stick to its last one, so that a later rounding is the only one.
double sticky_double(uint64_t magnitude) {
    const int excess = std::max(0, 11 - std::countl_zero(magnitude));
    const uint64_t unit = uint64_t{1} << excess;
    const uint64_t lost = magnitude & (unit - 1);
    return static_cast<double>((magnitude - lost) | (lost != 0 ? unit : 0));
}

}  // namespace

int64_t decode_integer(Type type, uint64_t bits) {
    const int spare = 64 - bits_of(type);
    return has_sign(type) ? static_cast<int64_t>(bits << spare) >> spare
                          : static_cast<int64_t>(bits & all_ones(type));
}

double decode_number(Type type, uint64_t bits) {
    if (is_float(type)) return decode_float(type, bits);
    const int64_t value = decode_integer(type, bits);
    const auto word = static_cast<uint64_t>(value);
    return has_sign(type) && value < 0 ? -sticky_double(-word) : sticky_double(word);
}

uint64_t convert_value(Type to, Type from, uint64_t bits, Rounding rounding, Overflow overflow) {
    if (is_float(to)) return encode_float(to, decode_number(from, bits), rounding, overflow);
    const int64_t whole = is_float(from)
                              ? saturate_to_int64(round_to_integer(decode_float(from, bits), rounding))
                              : decode_integer(from, bits);
    return encode_integer(to, whole, overflow);
}

uint64_t scalar_as(Type type, const abi::Operand& scalar) {
    if (scalar.type == type) return scalar.bits & all_ones(type);
    return convert_value(type, scalar.type, scalar.bits,
                         is_float(type) ? Rounding::NearestEven : Rounding::TowardZero);
}

uint64_t lowest_value(Type type) {
    if (is_float(type)) return encode_float(type, -std::numeric_limits<double>::infinity());
    return has_sign(type) ? highest_value(type) + 1 : 0;
}

uint64_t highest_value(Type type) {
    if (is_float(type)) return encode_float(type, std::numeric_limits<double>::infinity());
    return all_ones(type) >> (has_sign(type) ? 1 : 0);
}

uint64_t load_element(Type type, const std::byte* run, size_t index) {
    if (bits_of(type) == 4) return std::to_integer<uint64_t>(run[index / 2]) >> (index % 2 * 4) & 0xF;
    uint64_t bits = 0;
    std::memcpy(&bits, run + index * size_of(type), size_of(type));
    return bits;
}

void store_element(Type type, std::byte* run, size_t index, uint64_t bits) {
    if (bits_of(type) == 4) {
        const size_t shift = index % 2 * 4;
        run[index / 2] = (run[index / 2] & ~(std::byte{0xF} << shift)) | static_cast<std::byte>(bits & 0xF)
                                                                             << shift;
        return;
    }
    std::memcpy(run + index * size_of(type), &bits, size_of(type));
}

}  // namespace aicsim::isa
