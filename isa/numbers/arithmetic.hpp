// Arithmetic on runs of `count` values of one type. Each result is rounded once to that type; integers wrap.
// `dst` may equal a source.
#pragma once

#include <algorithm>
#include <array>

#include "isa/numbers/runs.hpp"

namespace aicsim::isa {

// Minimum and Maximum pass a NaN on and put -0 below +0. Integer division truncates. Modulo takes the sign
// of the dividend, Remainder that of the divisor. The bitwise operations take any type.
enum class BinaryOp : uint8_t {
    Add,
    Subtract,
    Multiply,
    Divide,
    Minimum,
    Maximum,
    Modulo,
    Remainder,
    Power,
    LeakyRelu,  // a if positive, else a * b
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
};

enum class UnaryOp : uint8_t { Absolute, Negate, Relu, Not, Exp, Log, Sqrt, ReciprocalSqrt };

// With Flush, subnormal operands and results count as zero.
enum class Subnormals : uint8_t { Keep, Flush };

// a5 flushes in division, exp, log and square root.
Subnormals usual_subnormals(VectorUnit vector_unit, BinaryOp op);
Subnormals usual_subnormals(VectorUnit vector_unit, UnaryOp op);

// One side of an operation: a run in memory, or one value for every element.
struct Source {
    const std::byte* run = nullptr;
    uint64_t bits = 0;

    Source(const std::byte* values) : run(values) {}  // NOLINT(google-explicit-constructor)
    static Source constant(uint64_t value) {
        Source source(nullptr);
        source.bits = value;
        return source;
    }
};

// Long runs are widened a chunk at a time, which stays in the first-level cache.
inline constexpr size_t kChunk = 256;

template <class Wide>
using Chunk = std::array<Wide, kChunk>;

// Elements `first` to `first + count` of the source, as float or int64.
template <class Wide>
void load_chunk(Type type, Source source, size_t first, size_t count, Chunk<Wide>& chunk) {
    if (source.run != nullptr) return widen(type, source.run + first * size_of(type), chunk.data(), count);
    widen(type, reinterpret_cast<const std::byte*>(&source.bits), chunk.data(), 1);
    std::fill_n(chunk.begin(), count, chunk[0]);
}

// Calls visit(first, size, x, y) with each chunk of both sources, which it may overwrite.
template <class Wide, class Visit>
void for_each_chunk(Type type, Source a, Source b, size_t count, Visit visit) {
    Chunk<Wide> x;
    Chunk<Wide> y;
    for (size_t first = 0; first < count; first += kChunk) {
        const size_t size = std::min(kChunk, count - first);
        load_chunk(type, a, first, size, x);
        load_chunk(type, b, first, size, y);
        visit(first, size, x, y);
    }
}

void combine(BinaryOp op, Type type, std::byte* dst, Source a, Source b, size_t count,
             Subnormals subnormals = Subnormals::Keep);
void transform(UnaryOp op, Type type, std::byte* dst, const std::byte* src, size_t count,
               Subnormals subnormals = Subnormals::Keep);

uint64_t combine_values(BinaryOp op, Type type, uint64_t a, uint64_t b);

}  // namespace aicsim::isa
