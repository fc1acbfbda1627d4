// The fused operations, for FloatFormula.
#pragma once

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

inline float add_relu(float a, float b, float /*unused*/) {
    return relu(a + b);
}

inline float subtract_relu(float a, float b, float /*unused*/) {
    return relu(a - b);
}

}  // namespace aicsim::isa
