#include "isa/numbers/floats.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>

namespace aicsim::isa {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// Sign, exponent and fraction, with subnormals. The codes are without the sign.
struct Format {
    int exponent_bits, fraction_bits, bias;
    uint64_t largest, infinity, nan;  // a format that lacks one of them gives what stands in for it

    [[nodiscard]] uint64_t sign() const { return uint64_t{1} << (exponent_bits + fraction_bits); }
};

std::optional<Format> format_of(Type type) {
    switch (type) {
        case Type::F32:
            return Format{8, 23, 127, 0x7F7FFFFF, 0x7F800000, 0x7FC00000};
        case Type::F16:
            return Format{5, 10, 15, 0x7BFF, 0x7C00, 0x7E00};
        case Type::BF16:
            return Format{8, 7, 127, 0x7F7F, 0x7F80, 0x7FC0};
        case Type::F8E4M3:
            return Format{4, 3, 7, 0x7E, 0x7F, 0x7F};
        case Type::F8E5M2:
            return Format{5, 2, 15, 0x7B, 0x7C, 0x7E};
        case Type::PackedF4E2M1:
            return Format{2, 1, 1, 7, 7, 0};
        case Type::PackedF4E1M2:
            return Format{1, 2, 1, 7, 7, 0};
        default:
            return std::nullopt;
    }
}

double power_of_two(int exponent) {
    return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

int exponent_of(double magnitude) {
    return static_cast<int>(std::bit_cast<uint64_t>(magnitude) >> 52) - 1023;
}

bool rounds_toward_zero(Rounding rounding, bool negative) {
    return rounding == Rounding::TowardZero || rounding == Rounding::ToOdd ||
           rounding == (negative ? Rounding::Up : Rounding::Down);
}

// |value| in units of 2^step.
uint64_t count_steps(double value, int step, Rounding rounding) {
    return static_cast<uint64_t>(std::fabs(round_to_integer(value * power_of_two(-step), rounding)));
}

double decode(const Format& format, uint64_t bits) {
    const uint64_t code = bits & (format.sign() - 1);
    const double sign = (bits & format.sign()) != 0 ? -1.0 : 1.0;
    if (code > format.largest) return code == format.infinity && code != format.nan ? sign * kInfinity : kNan;
    const auto exponent = static_cast<int>(code >> format.fraction_bits);
    const uint64_t steps = code - (static_cast<uint64_t>(std::max(exponent - 1, 0)) << format.fraction_bits);
    return sign * static_cast<double>(steps) *
           power_of_two(std::max(exponent, 1) - format.bias - format.fraction_bits);
}

uint64_t encode(const Format& format, double value, Rounding rounding, Overflow overflow) {
    const bool saturates = overflow == Overflow::Saturate;
    if (std::isnan(value)) return saturates ? 0 : format.nan;
    const uint64_t sign = std::signbit(value) ? format.sign() : 0;
    if (std::isinf(value)) return sign | (saturates ? format.largest : format.infinity);

    const int lowest = 1 - format.bias;
    const int exponent = std::max(exponent_of(std::fabs(value)), lowest);
    // A carry out of the fraction lands in the exponent, as it should.
    const uint64_t code = (static_cast<uint64_t>(exponent - lowest) << format.fraction_bits) +
                          count_steps(value, exponent - format.fraction_bits, rounding);
    if (code <= format.largest) return sign | code;
    return sign | (saturates || rounds_toward_zero(rounding, sign != 0) ? format.largest : format.infinity);
}

double decode_e8m0(uint64_t bits) {
    return (bits & 0xFF) == 0xFF ? kNan : power_of_two(static_cast<int>(bits & 0xFF) - 127);
}

uint64_t encode_e8m0(double value, Rounding rounding, Overflow overflow) {
    const uint64_t top = overflow == Overflow::Saturate ? 0xFE : 0xFF;
    if (std::isnan(value)) return 0xFF;
    if (std::isinf(value)) return top;
    const double magnitude = std::max(std::fabs(value), power_of_two(-127));
    const int exponent = exponent_of(magnitude);
    return std::min(static_cast<uint64_t>(exponent + 126) + count_steps(magnitude, exponent, rounding), top);
}

// HiFloat8 tapers: a prefix says how many of the remaining bits are exponent, in sign and magnitude.
struct Taper {
    uint64_t prefix;  // in place
    int exponent_bits, fraction_bits;
};

constexpr std::array<Taper, 5> kTapers{
    {{0x08, 0, 3}, {0x10, 1, 3}, {0x20, 2, 3}, {0x40, 3, 2}, {0x60, 4, 1}}};
constexpr uint64_t kHiF8Nan = 0x80;  // where minus zero would be
constexpr uint64_t kHiF8Infinity = 0x6F;
constexpr uint64_t kHiF8Largest = 0x6E;
constexpr int kHiF8SubnormalBias = 23;
constexpr int kHiF8LowestNormal = -15;

double decode_hif8(uint64_t bits) {
    const uint64_t code = bits & 0x7F;
    const double sign = (bits & 0x80) != 0 ? -1.0 : 1.0;
    if (code == 0) return sign < 0 ? kNan : 0.0;
    if (code == kHiF8Infinity) return sign * kInfinity;
    if (code < kTapers[0].prefix) return sign * power_of_two(static_cast<int>(code) - kHiF8SubnormalBias);

    const Taper& taper =
        *std::find_if(kTapers.rbegin(), kTapers.rend(), [&](const Taper& t) { return t.prefix <= code; });
    const auto field = static_cast<int>((code - taper.prefix) >> taper.fraction_bits);
    const int lead = (1 << taper.exponent_bits) >> 1;
    const int exponent = field < lead ? field + lead : -field;
    const uint64_t one = uint64_t{1} << taper.fraction_bits;
    return sign * static_cast<double>(one + code % one) * power_of_two(exponent - taper.fraction_bits);
}

const Taper& taper_for(int exponent) {
    return kTapers.at(std::bit_width(static_cast<unsigned>(std::abs(exponent))));
}

// Of a magnitude that the format holds exactly.
uint64_t hif8_code(double magnitude) {
    const int exponent = exponent_of(magnitude);
    if (exponent < kHiF8LowestNormal) return static_cast<uint64_t>(int64_t{exponent} + kHiF8SubnormalBias);
    const Taper& taper = taper_for(exponent);
    const int field = exponent > 0 ? exponent - ((1 << taper.exponent_bits) >> 1) : -exponent;
    const uint64_t steps = count_steps(magnitude, exponent - taper.fraction_bits, Rounding::TowardZero);
    return taper.prefix + (static_cast<uint64_t>(field - 1) << taper.fraction_bits) + steps;
}

uint64_t encode_hif8(double value, Rounding rounding, Overflow overflow) {
    const bool saturates = overflow == Overflow::Saturate;
    if (std::isnan(value)) return saturates ? 0 : kHiF8Nan;
    const uint64_t sign = std::signbit(value) ? 0x80 : 0;
    const uint64_t too_large = sign | (saturates ? kHiF8Largest : kHiF8Infinity);
    const int exponent = std::max(exponent_of(std::fabs(value)), 1 - kHiF8SubnormalBias);
    if (exponent > -kHiF8LowestNormal) return too_large;

    const int step = exponent - (exponent < kHiF8LowestNormal ? 0 : taper_for(exponent).fraction_bits);
    const double magnitude = static_cast<double>(count_steps(value, step, rounding)) * power_of_two(step);
    if (magnitude > decode_hif8(kHiF8Largest)) return too_large;
    return magnitude == 0 ? 0 : sign | hif8_code(magnitude);
}

}  // namespace

bool is_float(Type type) {
    return !is_integer(type) && type != Type::PackedI4;
}

int bits_of(Type type) {
    return type >= Type::PackedF4E2M1 ? 4 : static_cast<int>(8 * size_of(type));
}

double round_to_integer(double value, Rounding rounding) {
    switch (rounding) {
        case Rounding::NearestEven:
            return std::rint(value);
        case Rounding::NearestAway:
            return std::round(value);
        case Rounding::Down:
            return std::floor(value);
        case Rounding::Up:
            return std::ceil(value);
        case Rounding::TowardZero:
            return std::trunc(value);
        case Rounding::ToOdd:
            break;
    }
    const double below = std::floor(value);
    return below == value || std::fmod(below, 2.0) != 0 ? below : below + 1;
}

double decode_float(Type type, uint64_t bits) {
    if (const auto format = format_of(type)) return decode(*format, bits);
    if (type == Type::F8E8M0) return decode_e8m0(bits);
    if (type == Type::HiF8) return decode_hif8(bits);
    if (type == Type::F64) return std::bit_cast<double>(bits);
    throw Unsupported("an integer where a floating-point type is needed");
}

uint64_t encode_float(Type type, double value, Rounding rounding, Overflow overflow) {
    if (const auto format = format_of(type)) return encode(*format, value, rounding, overflow);
    if (type == Type::F8E8M0) return encode_e8m0(value, rounding, overflow);
    if (type == Type::HiF8) return encode_hif8(value, rounding, overflow);
    if (type == Type::F64) return std::bit_cast<uint64_t>(std::isnan(value) ? kNan : value);
    throw Unsupported("an integer where a floating-point type is needed");
}

}  // namespace aicsim::isa
