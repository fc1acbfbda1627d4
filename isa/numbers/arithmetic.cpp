#include "isa/numbers/arithmetic.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "isa/numbers/elementary.hpp"
#include "isa/numbers/simd.hpp"

namespace aicsim::isa {
namespace {

float float_remainder(float a, float b) {
    const float rest = std::fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

void combine_floats(BinaryOp op, std::byte* dst, Source a, Source b, size_t count, float smallest) {
    if (simd::combine_floats(op, dst, a, b, count, smallest)) return;
    for (size_t i = 0; i < count; ++i) {
        const auto element = [i](Source source) {
            return static_cast<float>(decode_float(
                Type::F32, source.run != nullptr ? load_element(Type::F32, source.run, i) : source.bits));
        };
        const double result = op == BinaryOp::Power    ? power(element(a), element(b))
                              : op == BinaryOp::Modulo ? std::fmod(element(a), element(b))
                                                       : float_remainder(element(a), element(b));
        store_element(Type::F32, dst, i, encode_float(Type::F32, result));
    }
}

uint64_t integer_power(uint64_t base, uint64_t exponent, bool is_signed) {
    // A negative exponent leaves nothing of any base but 1 and -1.
    if (is_signed && static_cast<int64_t>(exponent) < 0 && base != 1 && base != ~uint64_t{0}) return 0;
    uint64_t result = 1;
    for (; exponent != 0; exponent >>= 1, base *= base) result *= (exponent & 1) != 0 ? base : 1;
    return result;
}

uint64_t integer_division(BinaryOp op, uint64_t a, uint64_t b, bool is_signed) {
    if (b == 0) return 0;
    const bool negative_a = is_signed && static_cast<int64_t>(a) < 0;
    const bool negative_b = is_signed && static_cast<int64_t>(b) < 0;
    const uint64_t magnitude = (negative_a ? -a : a) / (negative_b ? -b : b);
    const uint64_t quotient = negative_a != negative_b ? -magnitude : magnitude;
    if (op == BinaryOp::Divide) return quotient;
    const uint64_t rest = a - quotient * b;
    return op == BinaryOp::Remainder && rest != 0 && negative_a != negative_b ? rest + b : rest;
}

uint64_t apply(BinaryOp op, uint64_t a, uint64_t b, bool is_signed) {
    const auto less = [&](uint64_t x, uint64_t y) {
        return is_signed ? static_cast<int64_t>(x) < static_cast<int64_t>(y) : x < y;
    };
    switch (op) {
        case BinaryOp::Add:
            return a + b;
        case BinaryOp::Subtract:
            return a - b;
        case BinaryOp::Multiply:
            return a * b;
        case BinaryOp::Divide:
        case BinaryOp::Modulo:
        case BinaryOp::Remainder:
            return integer_division(op, a, b, is_signed);
        case BinaryOp::Minimum:
            return less(a, b) ? a : b;
        case BinaryOp::Maximum:
            return less(a, b) ? b : a;
        case BinaryOp::Power:
            return integer_power(a, b, is_signed);
        case BinaryOp::LeakyRelu:
            return less(0, a) ? a : a * b;
        case BinaryOp::And:
            return a & b;
        case BinaryOp::Or:
            return a | b;
        case BinaryOp::Xor:
            return a ^ b;
        case BinaryOp::ShiftLeft:
            return b < 64 ? a << b : 0;
        case BinaryOp::ShiftRight:
            break;
    }
    if (is_signed) return static_cast<uint64_t>(static_cast<int64_t>(a) >> std::min<uint64_t>(b, 63));
    return b < 64 ? a >> b : 0;
}

float smallest_kept(Type type, Subnormals subnormals) {
    if (subnormals == Subnormals::Keep) return 0;
    return type == Type::F16 ? 0x1p-14F : std::numeric_limits<float>::min();
}

std::byte* bytes_of(Chunk<float>& chunk) {
    return reinterpret_cast<std::byte*>(chunk.data());
}

// False, having done nothing, for an operation that has no vector form.
bool combine_short_integers(BinaryOp op, Type type, std::byte* dst, Source a, Source b, size_t count) {
    std::array<std::array<std::byte, kChunk * sizeof(int32_t)>, 2> wide;
    for (size_t first = 0; first < count; first += kChunk) {
        const size_t size = std::min(kChunk, count - first);
        const auto widened = [&](Source source, std::byte* chunk) -> Source {
            if (source.run == nullptr) return Source::constant(decode_integer(type, source.bits));
            convert_run(Type::I32, chunk, type, source.run + first * size_of(type), size);
            return chunk;
        };
        if (!simd::combine_int32(op, wide[0].data(), widened(a, wide[0].data()), widened(b, wide[1].data()),
                                 size))
            return false;
        convert_run(type, dst + first * size_of(type), Type::I32, wide[0].data(), size);
    }
    return true;
}

void combine_integers(BinaryOp op, Type type, std::byte* dst, Source a, Source b, size_t count) {
    const bool is_signed = is_signed_integer(type);
    const bool minds_sign = op == BinaryOp::Minimum || op == BinaryOp::Maximum || op == BinaryOp::LeakyRelu ||
                            op == BinaryOp::ShiftRight;
    if (size_of(type) == 4 && (is_signed || !minds_sign) && simd::combine_int32(op, dst, a, b, count)) return;
    if (is_short_integer(type) && combine_short_integers(op, type, dst, a, b, count)) return;
    for_each_chunk<int64_t>(type, a, b, count, [&](size_t first, size_t size, auto& x, auto& y) {
        // A 64-bit shift takes its count modulo 64.
        for (size_t i = 0; op >= BinaryOp::ShiftLeft && size_of(type) == 8 && i < size; ++i) y[i] &= 63;
        for (size_t i = 0; i < size; ++i) x[i] = static_cast<int64_t>(apply(op, x[i], y[i], is_signed));
        narrow(type, x.data(), dst + first * size_of(type), size);
    });
}

Type unsigned_like(Type type) {
    switch (size_of(type)) {
        case 1:
            return Type::U8;
        case 2:
            return Type::U16;
        case 4:
            return Type::U32;
        default:
            return Type::U64;
    }
}

void transform_integers(UnaryOp op, Type type, std::byte* dst, const std::byte* src, size_t count) {
    const Source zero = Source::constant(0);
    switch (op) {
        case UnaryOp::Absolute:
            return combine(BinaryOp::LeakyRelu, type, dst, src, Source::constant(~uint64_t{0}), count);
        case UnaryOp::Negate:
            return combine(BinaryOp::Subtract, type, dst, zero, src, count);
        case UnaryOp::Relu:
            return combine(BinaryOp::Maximum, type, dst, src, zero, count);
        default:
            return combine(BinaryOp::Xor, type, dst, src, Source::constant(~uint64_t{0}), count);
    }
}

}  // namespace

Subnormals usual_subnormals(VectorUnit vector_unit, BinaryOp op) {
    return vector_unit == VectorUnit::Registers && op == BinaryOp::Divide ? Subnormals::Flush
                                                                          : Subnormals::Keep;
}

Subnormals usual_subnormals(VectorUnit vector_unit, UnaryOp op) {
    return vector_unit == VectorUnit::Registers && op >= UnaryOp::Exp ? Subnormals::Flush : Subnormals::Keep;
}

void combine(BinaryOp op, Type type, std::byte* dst, Source a, Source b, size_t count,
             Subnormals subnormals) {
    if (is_integer(type)) return combine_integers(op, type, dst, a, b, count);
    if (op >= BinaryOp::And) return combine_integers(op, unsigned_like(type), dst, a, b, count);
    // pto-isa's device tests show that a5 divides by a subnormal half.
    const float smallest = smallest_kept(Type::F32, subnormals);
    if (type == Type::F32) return combine_floats(op, dst, a, b, count, smallest);
    for_each_chunk<float>(type, a, b, count, [&](size_t first, size_t size, auto& x, auto& y) {
        combine_floats(op, bytes_of(x), bytes_of(x), bytes_of(y), size, smallest);
        narrow(type, x.data(), dst + first * size_of(type), size);
    });
}

void transform(UnaryOp op, Type type, std::byte* dst, const std::byte* src, size_t count,
               Subnormals subnormals) {
    if ((is_integer(type) && op < UnaryOp::Exp) || op == UnaryOp::Not)
        return transform_integers(op, type, dst, src, count);
    const float smallest = smallest_kept(type, subnormals);
    if (type == Type::F32 && simd::transform_floats(op, dst, src, count, smallest)) return;
    Chunk<float> x;
    for (size_t first = 0; first < count; first += kChunk) {
        const size_t size = std::min(kChunk, count - first);
        load_chunk(type, src, first, size, x);
        simd::transform_floats(op, bytes_of(x), bytes_of(x), size, smallest);
        narrow(type, x.data(), dst + first * size_of(type), size);
    }
}

uint64_t combine_values(BinaryOp op, Type type, uint64_t a, uint64_t b) {
    uint64_t result = 0;
    combine(op, type, reinterpret_cast<std::byte*>(&result), Source::constant(a), Source::constant(b), 1);
    return result;
}

}  // namespace aicsim::isa
