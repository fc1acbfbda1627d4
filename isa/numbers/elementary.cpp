#include "isa/numbers/elementary.hpp"

#include <cmath>
#include <numbers>

namespace aicsim::isa {

double exponential(double x) {
    constexpr double kReach = 700;
    if (std::isnan(x)) return NAN;
    if (std::fabs(x) > kReach) return x > 0 ? HUGE_VAL : 0;
    const double twos = std::rint(x * std::numbers::log2e);
    const double rest = x - twos * std::numbers::ln2;
    double series = 1;
    for (int k = 12; k > 0; --k) series = 1 + series * rest / k;
    return std::ldexp(series, static_cast<int>(twos));
}

double logarithm(double x) {
    if (std::isnan(x) || x < 0) return NAN;
    if (x == 0) return -HUGE_VAL;
    if (std::isinf(x)) return x;
    int twos = 0;
    double fraction = std::frexp(x, &twos);
    if (fraction < std::numbers::sqrt2 / 2) {
        fraction *= 2;
        --twos;
    }
    // log f = 2 atanh((f - 1) / (f + 1))
    const double ratio = (fraction - 1) / (fraction + 1);
    double series = 0;
    for (int k = 19; k > 0; k -= 2) series = 1.0 / k + series * ratio * ratio;
    return twos * std::numbers::ln2 + 2 * ratio * series;
}

double power(double base, double exponent) {
    if (exponent == 0 || base == 1 || (base == -1 && std::isinf(exponent))) return 1;
    if (base < 0 && std::isfinite(base) && std::trunc(exponent) != exponent) return NAN;
    const double magnitude = exponential(exponent * logarithm(std::fabs(base)));
    const bool odd = std::fabs(std::fmod(exponent, 2)) == 1;
    return odd && std::signbit(base) ? -magnitude : magnitude;
}

}  // namespace aicsim::isa
