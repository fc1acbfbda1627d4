// The toolkit's helpers for sizes, which kernels and host code share.
#pragma once

#include <stdint.h>

namespace Ops::Base {

// None of these divides by zero.
template <class T>
constexpr T FloorDiv(T value, T divisor) {
    return divisor == 0 ? value : value / divisor;
}
template <class T>
constexpr T CeilDiv(T value, T divisor) {
    if (divisor == 0) return value;
    return value / divisor + (value % divisor != 0 && (value < 0) == (divisor < 0) ? 1 : 0);
}
template <class T>
constexpr T FloorAlign(T value, T unit) {
    return unit == 0 ? 0 : value / unit * unit;
}
template <class T>
constexpr T CeilAlign(T value, T unit) {
    return CeilDiv(value, unit) * unit;
}

constexpr uint32_t GetUbBlockSize() {
    return 32;
}
constexpr uint32_t GetVRegSize() {
    return 256;
}

}  // namespace Ops::Base
