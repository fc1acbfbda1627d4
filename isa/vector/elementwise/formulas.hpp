// The fused operations, for FloatFormula.
#pragma once

#include "isa/numbers/floats.hpp"

namespace aicsim::isa {

using Formula = float (*)(float, float, float);

inline float relu(float value) {
    return value <= 0 ? 0 : value;
}

inline float multiply_add(float a, float b, float c) {
    return a * b + c;
}

inline float multiply_add_relu(float a, float b, float c) {
    return relu(a * b + c);
}

// pto-isa's device tests expect a product of halves to be rounded before it is added.
inline float multiply_add_halves(float a, float b, float c) {
    return round_to(Type::F16, a * b) + c;
}

inline Formula multiply_add_of(Type type) {
    return type == Type::F16 ? multiply_add_halves : multiply_add;
}

inline Formula multiply_add_relu_of(Type type) {
    if (type != Type::F16) return multiply_add_relu;
    return [](float a, float b, float c) { return relu(multiply_add_halves(a, b, c)); };
}

inline float add_relu(float a, float b, float /*unused*/) {
    return relu(a + b);
}

inline float subtract_relu(float a, float b, float /*unused*/) {
    return relu(a - b);
}

}  // namespace aicsim::isa
