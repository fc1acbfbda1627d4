#include "isa/cube/conversion.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <vector>

#include "isa/numbers/arithmetic.hpp"

namespace aicsim::isa {
namespace {

constexpr int kSignedBit = 46;

// The fields of a quantisation word.
struct Quantization {
    uint64_t word;

    // A float cut down to 10 bits of mantissa.
    [[nodiscard]] float scale() const {
        return std::bit_cast<float>(static_cast<uint32_t>(word) & 0xffffe000U);
    }
    [[nodiscard]] int shift() const { return static_cast<int>(word >> 32 & 0xf) + 1; }
    // Nine bits with a sign.
    [[nodiscard]] int64_t offset() const {
        return static_cast<int64_t>((word >> 37 & 0x1ff) ^ 0x100) - 0x100;
    }
    [[nodiscard]] bool is_signed() const { return (word >> kSignedBit & 1U) != 0; }
};

uint64_t quantize(Type to, Type from, uint64_t sum, Quantization quantization) {
    if (to == Type::I16) {
        const int64_t shifted = decode_integer(from, sum) >> quantization.shift();
        return static_cast<uint64_t>(std::clamp<int64_t>(shifted, INT16_MIN, INT16_MAX));
    }
    const float scaled = static_cast<float>(decode_number(from, sum)) * quantization.scale();
    if (!is_integer(to)) {
        const bool is_wide = to == Type::F32 || to == Type::BF16;
        return encode_float(to, scaled, to == Type::HiF8 ? Rounding::NearestAway : Rounding::NearestEven,
                            is_wide ? Overflow::Natural : Overflow::Saturate);
    }
    const double nine_bits = std::isnan(scaled) ? 0 : std::clamp<double>(scaled, -256, 255);
    const int64_t value =
        static_cast<int64_t>(round_to_integer(nine_bits, Rounding::NearestEven)) + quantization.offset();
    return static_cast<uint64_t>(quantization.is_signed() ? std::clamp<int64_t>(value, INT8_MIN, INT8_MAX)
                                                          : std::clamp<int64_t>(value, 0, UINT8_MAX));
}

}  // namespace

void Conversion::apply(std::byte* results, const std::byte* sums, const uint64_t* parameters,
                       size_t count) const {
    std::vector<std::byte> rectified;
    if (relu) {
        rectified.resize(count * size_of(from));
        transform(UnaryOp::Relu, from, rectified.data(), sums, count);
        sums = rectified.data();
    }
    if (parameters != nullptr) {
        for (size_t i = 0; i < count; ++i) {
            store_element(to, results, i, quantize(to, from, load_element(from, sums, i), {parameters[i]}));
        }
    } else if (size_of(to) == size_of(from)) {
        std::memcpy(results, sums, count * size_of(to));
    } else {
        convert_run(to, results, from, sums, count);
    }
}

uint64_t quantization_word(float scale, Type to) {
    return std::bit_cast<uint32_t>(scale) | static_cast<uint64_t>(to == Type::I8) << kSignedBit;
}

}  // namespace aicsim::isa
