// The fused operations, for FloatFormula.
#pragma once

#include "isa/numbers/arithmetic.hpp"

namespace aicsim::isa {

// Floats that are changed in place, with a rounding after each operation.
struct FloatRun {
    std::span<float> values;

    void add(const FloatRun& other) const { apply(BinaryOp::Add, other); }
    void subtract(const FloatRun& other) const { apply(BinaryOp::Subtract, other); }
    void multiply(const FloatRun& other) const { apply(BinaryOp::Multiply, other); }
    void relu() const { transform(UnaryOp::Relu, Type::F32, bytes(), bytes(), values.size()); }
    void round_to_half() const {
        std::array<std::byte, kChunk * 2> halves;
        narrow(Type::F16, values.data(), halves.data(), values.size());
        widen(Type::F16, halves.data(), values.data(), values.size());
    }

    [[nodiscard]] std::byte* bytes() const { return reinterpret_cast<std::byte*>(values.data()); }
    void apply(BinaryOp op, const FloatRun& other) const {
        combine(op, Type::F32, bytes(), bytes(), other.bytes(), values.size());
    }
};

// It works on at most a chunk, and leaves its results in the first run.
using Formula = void (*)(FloatRun, FloatRun, FloatRun);

inline void multiply(FloatRun a, FloatRun b, FloatRun /*unused*/) {
    a.multiply(b);
}

inline void multiply_add(FloatRun a, FloatRun b, FloatRun c) {
    a.multiply(b);
    a.add(c);
}

// pto-isa's device tests expect a product of halves to be rounded before it is added.
inline void multiply_add_halves(FloatRun a, FloatRun b, FloatRun c) {
    a.multiply(b);
    a.round_to_half();
    a.add(c);
}

template <Formula kFormula>
void then_relu(FloatRun a, FloatRun b, FloatRun c) {
    kFormula(a, b, c);
    a.relu();
}

inline Formula multiply_add_of(Type type) {
    return type == Type::F16 ? multiply_add_halves : multiply_add;
}

inline Formula multiply_add_relu_of(Type type) {
    return type == Type::F16 ? then_relu<multiply_add_halves> : then_relu<multiply_add>;
}

inline void add_relu(FloatRun a, FloatRun b, FloatRun /*unused*/) {
    a.add(b);
    a.relu();
}

inline void subtract_relu(FloatRun a, FloatRun b, FloatRun /*unused*/) {
    a.subtract(b);
    a.relu();
}

}  // namespace aicsim::isa
